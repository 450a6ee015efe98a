// Which cases the overview is narrowed to.

/** It outlasts a visit to a case. */
const filter = { search: '', state: /** @type {State | null} */ (null), group: '' };
/** The cases that were decided on under this filter. They stay, so that nothing moves up under the pointer. */
const staying = new Set();

/** The words of each flagged case's findings, by its key. @type {Record<string, string> | null} */
let findingWords = null;
/** @type {Promise<void> | null} */
let loadingWords = null;
/** All that each case is found by. @type {Map<Row, Searched>} */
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

/** A name this short is also part of many other words. */
const SHORT_NAME_LETTERS = 3;

/**
 * What an item is called: its name with and without its folder and extension, and the short words of that.
 * @param {string} name
 */
function namesOf(name) {
  const [whole, own] = [plain(name), plain(name.slice(name.lastIndexOf('/') + 1))];
  const stem = own.replace(/(\.[a-z]\w*)+$/, '');
  return [whole, own, stem, ...stem.split(/[^\p{L}\p{N}]+/u).filter(({ length }) => length <= SHORT_NAME_LETTERS)];
}

/**
 * The items that have every word of a search. A word that some item is called by finds only those that are.
 * @template Item
 * @param {Item[]} items
 * @param {string} search
 * @param {(item: Item) => Searched} searchedOf
 */
function found(items, search, searchedOf) {
  /** @type {(word: string) => boolean} */
  const isName = (word) => items.some((item) => searchedOf(item).names.includes(word));
  const whole = plain(search).trim();
  if (!whole) return items;
  const words = (isName(whole) ? [whole] : whole.split(/\s+/)).map((word) => ({ word, isName: isName(word) }));
  return items.filter((item) =>
    words.every(({ word, isName }) => searchedOf(item)[isName ? 'names' : 'text'].includes(word)),
  );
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
  const groups = new Map(results.groups.map((it) => [it.id, `${it.id} ${it.summary} ${it.cause?.summary ?? ''}`]));
  /** @param {Row} row */
  function searchedOf(row) {
    const { name, says, key = '', group = '' } = row;
    const own = searched.get(row) ?? {
      names: namesOf(name),
      text: plain([name, says, findingWords?.[key], groups.get(group)].join(' ')),
    };
    searched.set(row, own);
    return own;
  }
  return found(rows, filter.search, searchedOf).filter(
    (row) =>
      (!filter.state || stateOf(row) === filter.state || staying.has(row.name)) &&
      (!filter.group || row.group === filter.group),
  );
}
