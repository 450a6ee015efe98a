// The first page: verdicts, groups, charts and the list of cases.

/** @param {Partial<typeof filter>} change */
function narrow(change) {
  setFilter(change);
  render();
}

function overviewPage() {
  const content = html('div', {}, ...overviewContent());
  const search = html('input', { id: 'search', type: 'search', value: filter.search, 'data-key': '/' });
  search.placeholder = search.ariaLabel = 'Search cases and findings';
  // The field itself stays, since a new one would lose a letter that is half composed.
  search.addEventListener('input', async () => {
    setFilter({ search: search.value });
    await prepareSearch();
    refill(content, ...overviewContent());
  });
  const chips = census(rows).map(([state, count]) => {
    const click = () => narrow({ state: filter.state === state ? null : state });
    return html(
      'button',
      { id: `only-${state}`, class: 'chip', 'aria-pressed': String(filter.state === state), click },
      badge(state, count),
    );
  });
  const linked = address.get('case');
  const unfinished = results.unfinished > 0 && 'It is still going, or was stopped. Load the page again to see more.';
  const header = html(
    'header',
    {},
    html('h1', {}, headline()),
    ...[unfinished, results.leftOut, results.breakingBaselines].map((words) => words && html('p', {}, words)),
    waitingList(),
    html(
      'div',
      { class: 'bar' },
      ...chips,
      Boolean(filter.state || filter.group) && showAllButton(),
      search,
      takeBackButton(),
    ),
  );
  return [linked !== null && notice(whyNoPage(linked)), header, content];
}

function showAllButton() {
  return html('button', { click: () => narrow({ search: '', state: null, group: '' }) }, 'Show all');
}

function overviewContent() {
  const matching = matchingRows();
  if (matching.length === 0 && rows.length > 0) {
    const others = filter.state || filter.group ? ' under this filter' : '';
    return [
      notice(
        filter.search ? `No case matches “${filter.search}”${others}. ` : 'No case is left here. ',
        showAllButton(),
      ),
    ];
  }
  const [members, shown] = [results.flagged, matching.filter((row) => row.group)].map((cases) =>
    Map.groupBy(cases, (row) => row.group),
  );
  const groups = results.groups.filter((group) => shown.has(group.id));
  const errors = matching.filter((row) => row.verdict === 'error');

  /** @type {(group: Group) => HTMLElement} */
  const card = (group) => groupCard(group, members.get(group.id) ?? [], shown.get(group.id) ?? []);
  /** @type {(title: string, content: Child) => HTMLElement} */
  const section = (title, content) => html('section', { 'aria-label': title }, html('h2', {}, title), content);
  const charts = () =>
    html(
      'div',
      { class: 'charts' },
      section(
        `How far from the ${results.areOrders ? 'norms' : 'baseline'}`,
        html('div', { class: 'card' }, histogram(matching)),
      ),
      section('Every case', html('div', { class: 'card' }, grid(rows, matching))),
    );
  const { isHunt, areOrders, passedOver } = results;
  const grouped = isHunt || areOrders ? 'Faults' : 'What changed';
  return [
    errors.length > 0 && section('Could not be judged', caseList('errors', errors, 5)),
    results.worst.length > 0 && matching.length === rows.length && section('The worst cases', worstCaseList()),
    results.cohort.length > 0 && matching.length === rows.length && section('Regions, worst first', cohortTable()),
    groups.length > 0 && section(`${grouped}, worst first`, paged('groups', html('div'), groups, 20, card)),
    rows.length > 0 && !isHunt && charts(),
    rows.length > 0 && section(counted(matching.length, 'case'), caseList('cases', matching, 50)),
    passedOver.length > 0 && section('Passed over', passedOverList()),
  ];
}

/**
 * @param {Group} group
 * @param {Row[]} members
 * @param {Row[]} shown Those that the filter lets through. The picture and any decision are of them.
 */
function groupCard(group, members, shown) {
  const { id, summary, changes, count } = group;
  const [worst] = shown;
  const pictures = html('div', { class: 'pictures' });
  const isDrawn = drawThumbnails(worst, pictures);

  /** @type {(lines: string[]) => HTMLElement} */
  const list = (lines) => html('ul', {}, ...lines.map((line) => html('li', {}, line)));
  const [first, rest] = [changes.slice(0, 4), changes.slice(4)];
  if (count > changes.length) rest.push('… and more, which its cases list');
  const click = () => narrow({ group: filter.group === id ? '' : id });
  const words = html(
    'div',
    { class: 'words' },
    html('h3', {}, html('a', { href: linkTo(worst) }, summary)),
    causeLine(group),
    first.length > 0 && list(first),
    rest.length > 0 && folding(`changes-${id}`, counted(count - 4, 'more change'), () => list(rest)),
    shown.length < members.length &&
      html('b', {}, `The filter shows ${figure(shown.length)} of its ${counted(members.length, 'case')}.`),
    html(
      'div',
      { class: 'bar' },
      ...census(shown).map(([state, count]) => badge(state, count)),
      html('button', { id: `list-${id}`, 'aria-pressed': String(filter.group === id), click }, 'Only these'),
      !results.isHunt && !results.areOrders && html('code', { class: 'quiet', title: 'For imvar accept --group' }, id),
    ),
    decisionBar({ id, cases: shown, group: members, isDrawn }),
    ...decisionLines(shown),
    ...ageLines(shown),
  );
  return html('article', { id: `group-${id}`, class: 'card group' }, pictures, words);
}

/**
 * Says whether there is a picture.
 * @param {Row} row
 * @param {HTMLElement} place
 */
async function drawThumbnails(row, place) {
  const detail = await detailOf(row);
  const link = html('a', { href: linkTo(row), tabindex: -1, 'aria-hidden': 'true' });
  place.append(detail.error === null ? fill(link, {}, await thumbnails(detail)) : undrawn(detail.error));
  return detail.error === null;
}

/** @param {string} why */
function undrawn(why) {
  const consequence = results.canDecide ? ', so it cannot be accepted here' : '';
  const again = html('button', { click: render }, 'Try again');
  return html('p', { class: 'card failed' }, `There is no picture${consequence}. ${why} `, again);
}

/**
 * Says which of these cases are not as they were in another run that the page knows of.
 * @param {Row[]} cases
 */
function ageLines(cases) {
  const [outdated, renewed] = [
    cases.filter((row) => row.isOutdated),
    cases.filter((row) => row.isRenewed && !row.action),
  ];
  const stale = cases.filter((row) => row.stale);
  /** @type {(some: Row[], words: string) => Child} */
  const line = (some, words) =>
    some.length > 0 &&
    html('p', { class: 'aged' }, words, cases.length > 1 && ` for ${counted(some.length, 'case')}`, '.');
  return [
    line(outdated, 'A newer run has another result, or none yet'),
    line(stale, `Stale, since ${stale[0]?.stale}. Run again`),
    line(renewed, 'New since the run that you saw before'),
  ];
}

/** @param {Group} group */
function causeLine({ cause }) {
  const source = html('span', { class: 'quiet' }, ` (traced in ${cause?.case})`);
  return cause && html('p', { class: 'cause' }, html('b', {}, 'Cause: '), html('code', {}, cause.summary), source);
}
