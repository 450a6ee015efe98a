// What the page says of the run as a whole, and of what has just happened.

/**
 * Says what happened, also to a screen reader. An error stays until it is clicked, or something else is said.
 * @param {string} message
 * @param {boolean} isError
 */
function tell(message, isError = false) {
  const toast = html('p', { class: isError ? 'failed' : 'done', click: () => toast.remove() }, message);
  document.getElementById('toast')?.replaceChildren(toast);
}

/** The page goes on showing the run that was looked at, until the person asks for the next. */
function announceNewerRun() {
  const click = once(() => inTurn(() => fetchResults().then(adopt).then(render)));
  const words = html('p', {}, 'A newer run has other results than this page. ', html('button', { click }, 'Load it'));
  const place = document.getElementById('newer-run');
  if (place && hasNewerRun !== place.hasChildNodes()) place.replaceChildren(...(hasNewerRun ? [words] : []));
}

/** How the run stands now, after the decisions on it. */
function headline() {
  if (results.isHunt) return rows.length > 0 ? 'What the hunt found' : 'The hunt found no fault';
  const { review = 0, new: fresh = 0, error = 0, accepted = 0, rejected = 0 } = Object.fromEntries(census(rows));
  /** @type {(...kinds: [count: number, one: string, many?: string][]) => string[][]} */
  const clauses = (...kinds) =>
    kinds.filter(([count]) => count > 0).map(([count, one, many = one]) => [figure(count), count > 1 ? many : one]);
  const open = clauses([review, 'needs review', 'need review'], [fresh, 'is new', 'are new']);
  const failed = clauses([error, 'could not be judged']);
  const decided = clauses([accepted, 'accepted'], [rejected, 'rejected']).map((it) => it.join(' '));

  const left = [...open, ...failed].map(([count, words], place) =>
    place === 0 ? `${count} of ${counted(rows.length, 'case')} ${words}` : `${count} ${words}`,
  );
  const done = `${open.length === 0 ? 'Every change is decided: ' : ''}${decided.join(', ')}`;
  const tally = decided.length === 0 ? results.summary : `${[...left, done].join('. ')}.`;
  if (results.unfinished === 0) return tally;
  return `Unfinished run: ${counted(results.unfinished, 'case')} to go.${rows.length > 0 ? ` So far: ${tally}` : ''}`;
}

/**
 * Why a link opened the overview, and not its case.
 * @param {string} name
 */
function whyNoPage(name) {
  if (rows.some((row) => row.name === name)) return `${name} passed in this run, so there is no change to show.`;
  const why = results.unfinished > 0 ? ' It may be yet to come.' : results.leftOut ? ' It may have been left out.' : '';
  return `This run has no case ${name}.${why}`;
}

/** @param {Child[]} content */
function notice(...content) {
  return html('p', { class: 'card notice' }, ...content);
}

/**
 * Says so if the address names a part that the case does not have.
 * @param {string} part
 * @param {string[]} names Those that it has.
 */
function noticeIfAbsent(part, names) {
  const name = address.get(part);
  return name !== null && !names.includes(name) && notice(`The link is to ${name}, which has no change in this run.`);
}
