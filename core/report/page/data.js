// Loads results and details. They come as scripts that call the two functions below, since a page that is opened
// from disk may not fetch.

/** @type {Results} */
let results = { summary: '', leftOut: null, canDecide: false, groups: [], flagged: [], passed: [], passedOver: [] };
/** Every case, the flagged ones first, in the order of their groups. @type {Row[]} */
let rows = [];
/** @type {Map<string, Detail>} */
const details = new Map();

/** @param {Results} loaded */
function showResults(loaded) {
  results = loaded;
  /** @type {Row[]} */
  const passed = loaded.passed.map(([name, deviation]) => ({ name, deviation, verdict: 'pass', says: '' }));
  rows = loaded.flagged.concat(passed);
}

/** @param {Detail} detail */
function showDetail(detail) {
  details.set(detail.key, detail);
}

/**
 * @param {string} src
 * @returns {Promise<void>}
 */
function loadScript(src) {
  return new Promise((resolve, reject) => {
    const script = html('script', { src, load: () => resolve(script.remove()) });
    const advice = location.protocol === 'file:' ? 'Was the whole folder copied?' : 'Is imvar review still running?';
    script.addEventListener('error', () => reject(new Error(`${src} cannot be loaded. ${advice}`)));
    document.head.append(script);
  });
}

function loadResults() {
  return loadScript('results.js');
}

/**
 * What cannot be loaded comes as a detail with an error.
 * @param {Row} row
 * @returns {Promise<Detail>}
 */
async function detailOf({ key = '' }) {
  const failure = details.has(key) ? null : await loadScript(`cases/${key}.js`).catch((error) => error.message);
  const undrawn = { baseline: [], candidate: [], pairs: [], leftovers: [[], []], rest: [] };
  return details.get(key) ?? { key, findings: [], error: failure ?? null, ...undrawn };
}

/** Each state has a sign as well as a colour. @type {Record<State, {word: string, sign: string}>} */
const STATES = {
  error: { word: 'error', sign: '✕' },
  review: { word: 'to review', sign: '●' },
  new: { word: 'new', sign: '+' },
  rejected: { word: 'rejected', sign: '⊘' },
  accepted: { word: 'accepted', sign: '✓' },
  pass: { word: 'passed', sign: '○' },
};

/**
 * @param {Row} row
 * @returns {State}
 */
function stateOf({ action, verdict }) {
  return action === 'accept' ? 'accepted' : action === 'reject' ? 'rejected' : verdict;
}

/**
 * @param {State} state
 * @param {number} [count]
 */
function badge(state, count) {
  const { word, sign } = STATES[state];
  const text = count === undefined ? word : `${figure(count)} ${word}`;
  return html('span', { class: `badge ${state}` }, html('span', { 'aria-hidden': 'true' }, `${sign} `), text);
}

/**
 * How many of these cases are in each state that any is in.
 * @param {Row[]} cases
 */
function census(cases) {
  const counts = new Map(/** @type {State[]} */ (Object.keys(STATES)).map((state) => [state, 0]));
  for (const state of cases.map(stateOf)) counts.set(state, (counts.get(state) ?? 0) + 1);
  return [...counts].filter(([, count]) => count > 0);
}

/** @param {Row} row */
function linkTo(row) {
  return `#case=${encodeURIComponent(row.name)}`;
}

/**
 * What a finding says: in brief for a label, in full, and what it was held against.
 * @param {Pick<Finding, 'message' | 'phrase'>} finding
 */
function wordsOf({ message, phrase }) {
  const { form, terms = [], aside = '', against = '' } = phrase ?? { form: message };
  let next = 0;
  const brief = form.replaceAll('{}', (slot) => terms[next++] ?? slot);
  return { brief, full: brief + aside, against };
}
