// The address says what a case's page shows, down to the zoom. So a link opens the same view, and so does a redraw.

/** Browsers ignore a page that rewrites its address too often, as a drag would. Safari allows 100 times in 30 s. */
const MOST_WRITES = 20;
const WRITES_COUNT_FOR_MS = 20_000;
const PAUSE_MS = 400;

let address = new URLSearchParams();
/** The hash that `address` is of. Once the browser has gone on to another, it must not be written over. */
let hash = '';
let recentWrites = 0;
let laterWrite = 0;

function readAddress() {
  hash = location.hash;
  address = new URLSearchParams(hash.slice(1));
}

/**
 * Notes a part of the view in the address, without a new entry in the browser's history.
 * @param {Record<string, string | null>} parts One that is empty is taken out.
 */
function keepInAddress(parts) {
  for (const [name, value] of Object.entries(parts)) {
    if (value) address.set(name, value);
    else address.delete(name);
  }
  clearTimeout(laterWrite);
  if (recentWrites < MOST_WRITES) writeAddress();
  else laterWrite = setTimeout(writeAddress, PAUSE_MS);
}

function writeAddress() {
  if (location.hash !== hash) return;
  history.replaceState(null, '', `#${address}`);
  hash = location.hash;
  recentWrites++;
  setTimeout(() => recentWrites--, WRITES_COUNT_FOR_MS);
}

/**
 * The numbers that a part of the address lists, if they are as many as they should be.
 * @param {string} name
 * @param {number} count
 */
function numbersInAddress(name, count) {
  const numbers = address.get(name)?.split('_').map(Number);
  return numbers?.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
}

/**
 * @param {Row} row
 * @param {Record<string, string>} parts What else the address is to say.
 */
function linkTo(row, parts = {}) {
  return `#${new URLSearchParams({ case: row.name, ...parts, ...(mode === MODES[0] ? {} : { mode }) })}`;
}
