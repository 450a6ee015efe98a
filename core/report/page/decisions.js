// Accept, reject and undo, where a server is there to store them.

/** The decisions of this visit that still stand, oldest first. @type {Made[]} */
const made = [];
/** The cases whose decision is on its way. @type {Set<Row>} */
const underWay = new Set();
/** @type {Promise<unknown>} */
let turns = Promise.resolve();

/**
 * Talks to the server once all that was asked before is done, so that no answer overtakes another.
 * @param {() => Promise<unknown>} talk
 */
function inTurn(talk) {
  turns = turns.then(talk).catch((error) => tell(error.message, true));
}

/**
 * A double click is one gesture, whatever has come under the pointer by its second half.
 * @param {() => void} act
 * @returns {(event: MouseEvent) => void}
 */
function once(act) {
  return (event) => event.detail <= 1 && act();
}

/**
 * Sends the version of each case that is on the page, so that the server can refuse what has changed since.
 * @param {Action} action
 * @param {Row[]} cases
 * @param {{ text: string }} [comment] It is emptied once it is stored.
 */
function decide(action, cases, comment = { text: '' }) {
  if (cases.some((row) => underWay.has(row))) return;
  cases.forEach((row) => underWay.add(row));
  const versions = new Map(cases.map(({ name, version = '' }) => [name, version]));
  inTurn(() => send(action, versions, comment).finally(() => cases.forEach((row) => underWay.delete(row))));
}

/** The versions that a decision was made with undo it, and no later one of somebody else's. */
function takeBack() {
  inTurn(async () => {
    const last = made.at(-1);
    if (!last) return tell('There is no decision of this visit to take back.');
    await send('undo', new Map(last.versions), { text: '' });
    // One that was refused would stand in the way of those before it.
    if (made.at(-1) === last) made.pop();
    await render();
  });
}

/**
 * @param {Action} action
 * @param {Map<string, string>} versions By the names of the cases.
 * @param {{ text: string }} comment
 */
async function send(action, versions, comment) {
  const cases = [...versions].map(([name, version]) => ({ name, version }));
  const body = JSON.stringify({ action, comment: comment.text, cases });
  const request = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body };
  const response = await fetch('decide', request).catch(() => {
    throw new Error('The server does not answer. Is imvar review still running?');
  });
  const refusal = response.ok ? null : await response.text();
  if (refusal === null) {
    comment.text = '';
    enterDecision(action, versions);
  }
  // The decision is stored whether or not the rest can be brought up to date.
  await catchUp().catch(() => {});
  await render();
  if (refusal !== null) return tell(`Nothing was stored. ${refusal}`, true);
  const done = { accept: 'Accepted', reject: 'Rejected', undo: 'Undid the decision on' }[action];
  const what = cases.length === 1 ? cases[0].name : counted(cases.length, 'case');
  tell(`${done} ${what}.${action === 'undo' ? '' : ' Press z to take it back.'}`);
}

/**
 * Enters a decision that was stored.
 * @param {Action} action
 * @param {Map<string, string>} versions
 */
function enterDecision(action, versions) {
  for (const row of results.flagged.filter(({ name }) => versions.has(name))) {
    [row.action, row.remark] = [action === 'undo' ? undefined : action, undefined];
    staying.add(row.name);
  }
  for (const earlier of made) for (const name of versions.keys()) earlier.versions.delete(name);
  made.splice(0, made.length, ...made.filter((earlier) => earlier.versions.size > 0));
  if (action !== 'undo') made.push({ action, versions });
}

/**
 * The decided cases, by the decision that they have in common. One Undo takes back one of these.
 * @param {Row[]} cases
 */
function byDecision(cases) {
  /** @type {(row: Row) => Made | undefined} */
  const madeHere = ({ name, version }) => made.findLast(({ versions }) => versions.get(name) === version);
  const decided = cases.filter((row) => row.action);
  return [...Map.groupBy(decided, (row) => madeHere(row) ?? `${row.action} ${row.remark}`).values()];
}

/**
 * One that is of no use now keeps its place and the focus, so that no other takes them.
 * @param {Record<string, string | undefined>} attributes
 * @param {string} label
 * @param {boolean} isOfUse
 * @param {() => void} act
 */
function decisionButton(attributes, label, isOfUse, act) {
  const [key, click] = [attributes['data-key'], once(() => button.ariaDisabled === 'false' && act())];
  const button = html(
    'button',
    { ...attributes, 'aria-disabled': String(!isOfUse), click },
    label,
    key && keyHint(key),
  );
  return button;
}

function takeBackButton() {
  const last = made.at(-1);
  const title = last && `${last.action} ${counted(last.versions.size, 'case')}`;
  const attributes = { id: 'take-back', 'data-key': 'z', title, 'aria-disabled': String(!last), click: once(takeBack) };
  return results.canDecide && html('button', attributes, 'Take back', keyHint('z'));
}

/**
 * A decision on many never overturns one that was made before.
 * @param {object} bar
 * @param {string} bar.id
 * @param {Row[]} bar.cases Those that are shown.
 * @param {Row[]} [bar.group] All of their group, if the bar is on its card.
 * @param {Promise<boolean>} bar.isDrawn Nothing is accepted whose picture was not.
 */
function decisionBar({ id, cases, group, isDrawn }) {
  if (!results.canDecide || !cases.some((row) => row.version)) return null;
  /** @type {(row: Row) => boolean} */
  const isOpen = (row) => Boolean(row.version) && !row.action;
  const due = cases.filter(isOpen);
  const isPart = group !== undefined && group.filter(isOpen).length > due.length;
  const count = due.length > 0 && (isPart || cases.length > 1) ? ` ${figure(due.length)}${isPart ? ' shown' : ''}` : '';

  const comment = remembered(`comment-${id}`, { text: '' });
  const input = () => (comment.text = field.value);
  const field = html('input', { id: `comment-${id}`, type: 'text', value: comment.text, input });
  field.placeholder = field.ariaLabel = 'Comment';
  /** @type {(action: Action) => Record<string, string | undefined>} */
  const of = (action) => ({ id: `${action}-${id}`, class: action, 'data-key': group ? undefined : action[0] });
  const accept = decisionButton(of('accept'), `Accept${count}`, false, () => decide('accept', due, comment));
  const reject = decisionButton(of('reject'), `Reject${count}`, due.length > 0, () => decide('reject', due, comment));
  const undo = !group && decisionButton(of('undo'), 'Undo', due.length === 0, () => decide('undo', cases));
  isDrawn.then((is) => (accept.ariaDisabled = String(!is || due.length === 0)));
  return html('div', { class: 'decide' }, field, accept, reject, undo);
}

/**
 * The decisions on the cases of a card, each with its own Undo. One on a single case of many is undone on its page.
 * @param {Row[]} cases
 */
function decisionLines(cases) {
  const decisions = byDecision(cases).filter((own) => own.length > 1 || cases.length === 1);
  return decisions.map((own) => {
    const [{ key, remark }, state] = [own[0], stateOf(own[0])];
    const label = own.length > 1 ? `Undo ${figure(own.length)} ${state}` : 'Undo';
    const undo = decisionButton({ id: `undo-${key}`, class: 'undo' }, label, true, () => decide('undo', own));
    const words = html('span', { class: 'quiet' }, `${counted(own.length, 'case')} ${state} ${remark ?? ''}`);
    return html('div', { class: 'bar' }, words, results.canDecide && undo);
  });
}
