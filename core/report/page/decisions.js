// Accept, reject and undo, where a server is there to store them.

/** The cases of the last decision, which `z` takes back. @type {string[]} */
let lastDecided = [];

/**
 * The cases that a choice applies to. A decision on many never overturns one that was made on a single case.
 * @param {Choice} choice
 * @param {Row[]} cases
 */
function dueFor(choice, cases) {
  return cases.filter((row) => row.version && (choice === 'undo') === Boolean(row.choice));
}

/**
 * Sends the version of each case that is on the page, so that the server can refuse what has changed since.
 * @param {Choice} choice
 * @param {Row[]} cases
 * @param {string} comment
 */
async function decide(choice, cases, comment) {
  const due = dueFor(choice, cases);
  if (due.length === 0) return;
  try {
    const body = JSON.stringify({ choice, comment, cases: due.map(({ name, version }) => ({ name, version })) });
    const response = await fetch('decide', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body });
    const refusal = response.ok ? null : await response.text();
    await loadResults();
    render();
    if (refusal !== null) return tell(`Nothing was stored. ${refusal}`, true);
    lastDecided = choice === 'undo' ? [] : due.map((row) => row.name);
    const done = { accept: 'Accepted', reject: 'Rejected', undo: 'Undid the decision on' }[choice];
    tell(`${done} ${counted(due.length, 'case')}.${choice === 'undo' ? '' : ' Press z to undo.'}`);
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
  /** @type {(choice: Choice, word: string) => Child} */
  const button = (choice, word) => {
    const due = dueFor(choice, cases).length;
    const key = hasKeys ? choice[0] : undefined;
    const click = () => decide(choice, cases, comment.value);
    const label = cases.length > 1 ? `${word} ${figure(due)}` : word;
    return (
      due > 0 &&
      html(
        'button',
        { class: choice, 'data-key': key, click },
        label,
        key && html('kbd', { 'aria-hidden': 'true' }, key),
      )
    );
  };
  const isOpen = dueFor('accept', cases).length > 0;
  const controls = [isOpen && comment, button('accept', 'Accept'), button('reject', 'Reject'), button('undo', 'Undo')];
  return html('div', { id: `decide-${id}`, class: 'decide', tabindex: -1 }, ...controls);
}
