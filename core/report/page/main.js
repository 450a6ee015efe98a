// Shows the page that the address names, and lets keys press its controls.

/** Counts the calls of `render`, so that a slow one does not draw over a later one. */
let renders = 0;
let overviewScroll = 0;
/** The shortcuts that only move on. */
const REPEATING_KEYS = ['j', 'k', ',', '.'];

async function render() {
  const turn = ++renders;
  await prepareSearch();
  const row = rows.find(({ key, name }) => key && name === address.get('case'));
  const content = row ? await casePage(row) : overviewPage();
  if (turn !== renders) return;
  refill(/** @type {HTMLElement} */ (document.getElementById('page')), ...content);
  document.title = `imvar: ${row?.name ?? headline()}`;
  announceNewerRun();
}

/** Goes to what the address names. */
async function arrive() {
  if (!address.has('case')) overviewScroll = scrollY;
  readAddress();
  if (address.has('case')) mode = MODES.find((name) => name === address.get('mode')) ?? MODES[0];
  // Only the links from case to case keep the focus, so that Enter goes on to the next and decides on none.
  if (document.activeElement instanceof HTMLElement && !document.activeElement.matches('nav > a'))
    document.activeElement.blur();
  await render();
  scrollTo(0, address.has('case') ? 0 : overviewScroll);
  if (address.has('piece'))
    document.getElementById(`piece ${address.get('piece')}`)?.scrollIntoView({ block: 'nearest' });
}

addEventListener('keydown', (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && target.type !== 'range')) {
    if (key === 'Escape') target.blur();
    return;
  }
  // A held key must not decide on case after case, whether it is a shortcut or Enter on a button.
  const shortcut = key === 'Enter' && target instanceof HTMLElement ? target.dataset.key : key;
  if (event.repeat && !REPEATING_KEYS.includes(shortcut ?? '')) {
    if (key === 'Enter') event.preventDefault();
    return;
  }
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  if (control instanceof HTMLInputElement) control.focus();
  else control.click();
});

inTurn(async () => {
  adopt(await fetchResults());
  addEventListener('hashchange', arrive);
  // Canvases are painted in the colours of the moment.
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', render);
  // Whoever comes back from the terminal or the editor may have started a run.
  if (results.canDecide) addEventListener('focus', () => inTurn(async () => (await catchUp()) && render()));
  await arrive();
});
