// Accept, reject and undo, where a server is there to store them.

/** The cases of the last decision, which `z` takes back. @type {string[]} */
let lastDecided = [];

/**
 * The cases that an action applies to. A decision on many never overturns one that was made on a single case.
 * @param {Action} action
 * @param {Row[]} cases
 */
function dueFor(action, cases) {
  return cases.filter((row) => row.version && (action === 'undo') === Boolean(row.action));
}

/**
 * Sends the version of each case that is on the page, so that the server can refuse what has changed since.
 * @param {Action} action
 * @param {Row[]} cases
 * @param {string} comment
 */
async function decide(action, cases, comment) {
  const due = dueFor(action, cases);
  if (due.length === 0) return;
  try {
    const body = JSON.stringify({ action, comment, cases: due.map(({ name, version }) => ({ name, version })) });
    const response = await fetch('decide', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body });
    const refusal = response.ok ? null : await response.text();
    await loadResults();
    render();
    if (refusal !== null) return tell(`Nothing was stored. ${refusal}`, true);
    lastDecided = action === 'undo' ? [] : due.map((row) => row.name);
    const done = { accept: 'Accepted', reject: 'Rejected', undo: 'Undid the decision on' }[action];
    tell(`${done} ${counted(due.length, 'case')}.${action === 'undo' ? '' : ' Press z to undo.'}`);
  } catch {
    tell('The server does not answer. Is imvar review still running?', true);
  }
}

function undoLast() {
  const names = new Set(lastDecided);
  return decide(
    'undo',
    results.flagged.filter((row) => names.has(row.name)),
    '',
  );
}

/**
 * @param {Row[]} cases
 * @param {string} id Tells this bar's controls from another's, so that the focus outlives a redraw.
 * @param {boolean} hasKeys
 */
function decisionBar(cases, id, hasKeys) {
  if (!results.canDecide || !cases.some((row) => row.version)) return null;
  const comment = html('input', { id: `comment-${id}`, type: 'text', placeholder: 'Comment', 'aria-label': 'Comment' });
  /** @type {(action: Action, word: string) => Child} */
  const button = (action, word) => {
    const due = dueFor(action, cases).length;
    const key = hasKeys ? action[0] : undefined;
    const click = () => decide(action, cases, comment.value);
    const label = cases.length > 1 ? `${word} ${figure(due)}` : word;
    return (
      due > 0 &&
      html(
        'button',
        { class: action, 'data-key': key, click },
        label,
        key && html('kbd', { 'aria-hidden': 'true' }, key),
      )
    );
  };
  const isOpen = dueFor('accept', cases).length > 0;
  const controls = [isOpen && comment, button('accept', 'Accept'), button('reject', 'Reject'), button('undo', 'Undo')];
  return html('div', { id: `decide-${id}`, class: 'decide', tabindex: -1 }, ...controls);
}
