// Shows the page that the address names, and lets keys press its controls.

/** Counts the calls of `render`, so that a slow one does not draw over a later one. */
let renders = 0;
let overviewScroll = 0;

async function render() {
  const turn = ++renders;
  const name = new URLSearchParams(location.hash.slice(1)).get('case');
  const row = results.flagged.find((it) => it.name === name);
  const content = row ? await casePage(row) : overviewPage();
  if (turn !== renders) return;

  const [focused, scroll] = [document.activeElement?.closest('[id]')?.id, scrollY];
  document.getElementById('page')?.replaceChildren(...content.filter((part) => part !== false));
  scrollTo(0, scroll);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

addEventListener('hashchange', async ({ oldURL }) => {
  if (!oldURL.includes('#case=')) overviewScroll = scrollY;
  await render();
  scrollTo(0, location.hash.startsWith('#case=') ? 0 : overviewScroll);
});

addEventListener('keydown', (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target instanceof HTMLInputElement) {
    if (key === 'Escape') target.blur();
    return;
  }
  // A held key must not decide on case after case.
  if (event.repeat && key !== 'j' && key !== 'k') return;
  if (key === 'z') undoLast();
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  if (control instanceof HTMLInputElement) control.focus();
  else control.click();
});

// The grid is painted in the colours of the moment.
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', render);

loadResults().then(render, (error) => tell(error.message, true));
