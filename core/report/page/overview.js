// The first page: verdicts, groups, charts and the list of cases.

/** What the overview is narrowed to. It outlasts a visit to a case. */
const filter = { search: '', state: /** @type {State | null} */ (null), group: '' };

function matchingRows() {
  const words = filter.search.toLowerCase().split(/\s+/);
  /** @type {(row: Row) => boolean} */
  const hasWords = (row) => words.every((word) => `${row.name} ${row.says}`.toLowerCase().includes(word));
  return rows.filter(
    (row) =>
      (!filter.state || stateOf(row) === filter.state) &&
      (!filter.group || row.group === filter.group) &&
      hasWords(row),
  );
}

/** @param {Partial<typeof filter>} change */
function narrow(change) {
  Object.assign(filter, change);
  render();
}

function overviewPage() {
  const content = html('div');
  const search = html('input', { id: 'search', type: 'search', value: filter.search, 'data-key': '/' });
  search.placeholder = search.ariaLabel = 'Search cases and findings';
  search.addEventListener('input', () => {
    filter.search = search.value;
    content.replaceChildren(...overviewContent());
  });
  const chips = census(rows).map(([state, count]) => {
    const click = () => narrow({ state: filter.state === state ? null : state });
    return html(
      'button',
      { id: `only-${state}`, class: 'chip', 'aria-pressed': String(filter.state === state), click },
      badge(state, count),
    );
  });
  const isNarrowed = Boolean(filter.state || filter.group);
  const reset =
    isNarrowed && html('button', { click: () => narrow({ search: '', state: null, group: '' }) }, 'Show all');
  content.append(...overviewContent());
  document.title = `imvar: ${results.summary}`;
  const leftOut = results.leftOut && html('p', {}, results.leftOut);
  const bar = html('div', { class: 'bar' }, ...chips, reset, search);
  return [html('header', {}, html('h1', {}, results.summary), leftOut, bar), content];
}

function overviewContent() {
  const matching = matchingRows();
  const members = Map.groupBy(results.flagged, (row) => row.group);
  const shown = new Set(matching.map((row) => row.group));
  const groups = results.groups.filter((group) => shown.has(group.id));
  const errors = matching.filter((row) => row.verdict === 'error');

  const cards = html('div');
  const moreCards = paged(cards, groups, 20, (group) => groupCard(group, members.get(group.id) ?? []));
  /** @type {(title: string, ...content: Child[]) => HTMLElement} */
  const section = (title, ...content) => html('section', {}, html('h2', {}, title), ...content);
  return [
    errors.length > 0 && section('Could not be judged', ...caseList(errors, 5)),
    groups.length > 0 && section('What changed, worst first', cards, moreCards),
    html(
      'div',
      { class: 'charts' },
      section('How far from the baseline', html('div', { class: 'card' }, histogram(matching))),
      section('Every case', html('div', { class: 'card' }, grid(rows, new Set(matching)))),
    ),
    section(counted(matching.length, 'case'), ...caseList(matching, 50)),
    results.passedOver.length > 0 && section('Passed over', ...passedOverList()),
  ].filter((part) => part !== false);
}

/**
 * A decision on a card is on the whole group, whatever the filter shows.
 * @param {Group} group
 * @param {Row[]} members
 */
function groupCard(group, members) {
  const { id, summary, changes, count } = group;
  const [worst] = members;
  const pictures = html('a', { class: 'pictures', href: linkTo(worst), tabindex: -1, 'aria-hidden': 'true' });
  detailOf(worst).then((detail) => pictures.append(...thumbnails(detail)));

  /** @type {(lines: string[]) => HTMLElement} */
  const list = (lines) => html('ul', {}, ...lines.map((line) => html('li', {}, line)));
  const [first, rest] = [changes.slice(1, 5), changes.slice(5)];
  if (count > changes.length) rest.push('… and more, which its cases list');
  const remark = members.every((row) => row.remark === worst.remark) && worst.remark;
  const click = () => narrow({ group: filter.group === id ? '' : id });
  const words = html(
    'div',
    { class: 'words' },
    html('h3', {}, html('a', { href: linkTo(worst) }, summary)),
    causeLine(group),
    first.length > 0 && list(first),
    rest.length > 0 && html('details', {}, html('summary', {}, counted(count - 5, 'more change')), list(rest)),
    html(
      'div',
      { class: 'bar' },
      ...census(members).map(([state, count]) => badge(state, count)),
      remark && html('span', { class: 'quiet' }, remark),
      html('button', { id: `list-${id}`, 'aria-pressed': String(filter.group === id), click }, 'Only these'),
      html('code', { class: 'quiet', title: 'For imvar accept --group' }, id),
    ),
    decisionBar(members, id, false),
  );
  return html('article', { class: 'card group' }, pictures, words);
}

function passedOverList() {
  const body = html('tbody');
  const more = paged(body, results.passedOver, 20, ([path, why]) =>
    html('tr', {}, html('th', { scope: 'row' }, path), html('td', {}, why)),
  );
  return [html('table', { id: 'passed-over', class: 'card cases' }, body), more];
}

/** @param {Group} group */
function causeLine({ cause }) {
  const source = html('span', { class: 'quiet' }, ` (traced in ${cause?.case})`);
  return cause && html('p', { class: 'cause' }, html('b', {}, 'Cause: '), html('code', {}, cause.summary), source);
}

/**
 * @param {Row[]} cases
 * @param {number} step
 */
function caseList(cases, step) {
  const body = html('tbody');
  const more = paged(body, cases, step, (row) =>
    html(
      'tr',
      {},
      html('td', {}, badge(stateOf(row))),
      html('th', { scope: 'row' }, row.key ? html('a', { href: linkTo(row) }, row.name) : row.name),
      html('td', {}, row.says),
    ),
  );
  return [cases.length > 0 && html('table', { class: 'card cases' }, body), more];
}
