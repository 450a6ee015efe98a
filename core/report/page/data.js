// Loads results and details. They come as scripts that call the functions below, since a page that is opened from disk
// may not fetch.

/** The run that the page shows. Only the person replaces it with a newer one. @type {Results} */
let results;
/** Every case, the flagged ones first, in the order of their groups. @type {Row[]} */
let rows = [];
let hasNewerRun = false;
/** @type {Results} */
let lastLoaded;
/** @type {Map<string, Detail>} */
const details = new Map();
/** Those that have come, and are yet to be drawn. @type {Map<string, ScanSlice>} */
const loadedSlices = new Map();

/** @param {Results} loaded */
function showResults(loaded) {
  lastLoaded = loaded;
}

/** @param {Detail} detail */
function showDetail(detail) {
  details.set(detail.key, detail);
}

/** @param {[key: string, slice: ScanSlice]} loaded */
function showSlice([key, slice]) {
  loadedSlices.set(`${key}-${slice.index}`, slice);
}

/**
 * @param {string} src
 * @returns {Promise<void>}
 */
function loadScript(src) {
  return new Promise((resolve, reject) => {
    const script = html('script', { src, load: () => resolve(script.remove()) });
    const advice =
      location.protocol === 'file:'
        ? 'Was the whole folder copied?'
        : 'Is imvar review still running, on the same run?';
    script.addEventListener('error', () => reject(new Error(`${src} cannot be loaded. ${advice}`)));
    document.head.append(script);
  });
}

async function fetchResults() {
  await loadScript('results.js');
  return lastLoaded;
}

/**
 * Makes a run the one that is shown.
 * @param {Results} run
 */
function adopt(run) {
  const seen = new Set(rows.map((row) => row.key));
  if (seen.size > 0) for (const row of run.flagged) row.isRenewed = !seen.has(row.key);
  /** @type {Row[]} */
  const passed = run.passed.map(([name, deviation]) => {
    const key = Object.hasOwn(run.passedPages, name) ? run.passedPages[name] : undefined;
    return { key, name, deviation, verdict: 'pass', says: '' };
  });
  [results, rows, hasNewerRun] = [run, run.flagged.concat(passed), false];
  details.clear();
  forgetSearched();
  if (!run.groups.some(({ id }) => id === filter.group)) filter.group = '';
}

/** Takes in what has been decided on the results that are shown, and no other result. Says whether any is news. */
async function catchUp() {
  const standings = () =>
    JSON.stringify([hasNewerRun, results.flagged.map((it) => [it.version, it.action, it.stale, it.isOutdated])]);
  const [latest, before] = [await fetchResults(), standings()];
  const byKey = new Map(latest.flagged.map((row) => [row.key, row]));
  for (const row of results.flagged) {
    const { version, action, remark, stale } = byKey.get(row.key) ?? row;
    if (action !== row.action) staying.add(row.name);
    Object.assign(row, { version, action, remark, stale, isOutdated: byKey.has(row.key) ? undefined : true });
  }
  /** @type {(run: Results) => string} */
  const outline = ({ groups, flagged, passed, unfinished }) =>
    JSON.stringify([groups.map(({ id }) => id), flagged.map(({ key, says }) => [key, says]), passed, unfinished]);
  hasNewerRun = outline(latest) !== outline(results);
  return standings() !== before;
}

/**
 * What cannot be loaded comes as a detail with an error, and is asked for again the next time.
 * @param {Row} row
 * @returns {Promise<Detail>}
 */
async function detailOf({ key = '' }) {
  const isLoaded = details.get(key)?.error === null;
  const failure = isLoaded ? null : await loadScript(`cases/${key}.js`).catch((error) => error.message);
  const nothing = { plots: [], baseline: [], candidate: [], pairs: [], leftovers: [[], []], rest: {} };
  return details.get(key) ?? { key, findings: [], error: failure ?? 'Its script is damaged.', ...nothing };
}

/**
 * @param {string} key
 * @param {number} index
 */
async function sliceOf(key, index) {
  const name = `${key}-${index}`;
  await loadScript(`cases/${name}.js`);
  const slice = loadedSlices.get(name);
  if (!slice) throw new Error(`cases/${name}.js is damaged.`);
  loadedSlices.delete(name);
  return slice;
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
  const counts = Object.fromEntries(Object.keys(STATES).map((state) => [state, 0]));
  for (const row of cases) counts[stateOf(row)]++;
  return /** @type {[State, number][]} */ (Object.entries(counts)).filter(([, count]) => count > 0);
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

/**
 * What the page calls a version, with a capital.
 * @param {'baseline' | 'candidate'} side
 */
function titleOf(side) {
  const [baseline, candidate] = results.areOrders ? ['Expected', 'Order'] : ['Baseline', 'Candidate'];
  return { baseline, candidate }[side];
}
