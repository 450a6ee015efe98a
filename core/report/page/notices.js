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
  const load = html('button', { click }, 'Load it');
  const words = html('p', { click: () => words.remove() }, 'A newer run has other results than this page. ', load);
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
  const { unfinished, waiting, leftOut } = results;
  const isAll = left.length + unfinished === 0 && !leftOut && !hasNewerRun;
  const done = `${isAll ? 'Every change is decided: ' : ''}${decided.join(', ')}`;
  const tally = decided.length === 0 ? results.summary : `${[...left, done].join('. ')}.`;
  const soFar = `Unfinished run: ${counted(unfinished, 'case')} to go.${rows.length > 0 ? ` So far: ${tally}` : ''}`;
  const toGo = lastLoaded.unfinished > 0 ? `${counted(lastLoaded.unfinished, 'case')} to go` : 'other results';
  const earlier = `${counted(waiting.length, 'case')} of an earlier run still wait${waiting.length > 1 ? '' : 's'}.`;
  return [unfinished > 0 ? soFar : tally, waiting.length > 0 && earlier, hasNewerRun && `A newer run has ${toGo}.`]
    .filter(Boolean)
    .join(' ');
}

/** The cases that an earlier run flagged, and that this one has not reached. */
function waitingList() {
  const names = () => paged('waiting names', html('ul'), results.waiting, 50, (name) => html('li', {}, name));
  return results.waiting.length > 0 && folding('waiting', 'Those that wait. Run them again to see them here.', names);
}

/**
 * Why a link opened the overview, and not its case.
 * @param {string} name
 */
function whyNoPage(name) {
  if (rows.some((row) => row.name === name)) return `${name} passed in this run, so there is no change to show.`;
  if (results.waiting.includes(name)) return `${name} waits from an earlier run. Run it again to see it here.`;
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
