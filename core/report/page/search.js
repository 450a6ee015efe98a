// Which cases the overview is narrowed to.

/** It outlasts a visit to a case. */
const filter = { search: '', state: /** @type {State | null} */ (null), group: '' };
/** The cases that were decided on under this filter. They stay, so that nothing moves up under the pointer. */
const staying = new Set();

/** The words of each flagged case's findings, by its key. @type {Record<string, string> | null} */
let findingWords = null;
/** @type {Promise<void> | null} */
let loadingWords = null;
/** All that each case is found by. @type {Map<Row, string>} */
const searched = new Map();

/** The letters that are no other letter with a mark on it. @type {Record<string, string>} */
const PLAIN_LETTERS = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ð: 'd', þ: 'th', ı: 'i', ς: 'σ' };

/**
 * Text without its capitals and accents.
 * @param {string} text
 */
function plain(text) {
  const unmarked = text.normalize('NFKD').toLowerCase().replace(/\p{M}/gu, '');
  return unmarked.replace(/[ßæœøłđðþıς]/g, (letter) => PLAIN_LETTERS[letter]);
}

/**
 * Whether some plain text has every word of a search.
 * @param {string} search
 * @returns {(text: string) => boolean}
 */
function hasWordsOf(search) {
  const words = plain(search).split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

/** @param {Record<string, string>} loaded */
function showWords(loaded) {
  findingWords = loaded;
  searched.clear();
}

/** Loads what a search needs, if there is one. */
async function prepareSearch() {
  if (!filter.search || findingWords) return;
  await (loadingWords ??= loadScript('imvar-words.js').catch((error) => tell(error.message, true)));
  loadingWords = null;
}

function forgetSearched() {
  findingWords = null;
  searched.clear();
  staying.clear();
}

/** @param {Partial<typeof filter>} change */
function setFilter(change) {
  Object.assign(filter, change);
  staying.clear();
}

function matchingRows() {
  const hasWords = hasWordsOf(filter.search);
  const groups = new Map(results.groups.map((it) => [it.id, `${it.id} ${it.summary} ${it.cause?.summary ?? ''}`]));
  /** @param {Row} row */
  function textOf(row) {
    const { name, says, key = '', group = '' } = row;
    const text = searched.get(row) ?? plain([name, says, findingWords?.[key], groups.get(group)].join(' '));
    searched.set(row, text);
    return text;
  }
  return rows.filter(
    (row) =>
      (!filter.state || stateOf(row) === filter.state || staying.has(row.name)) &&
      (!filter.group || row.group === filter.group) &&
      (!filter.search || hasWords(textOf(row))),
  );
}
