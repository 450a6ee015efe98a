// One case: each changed object in both versions, with its findings.

const MODES = /** @type {const} */ (['Overlay', 'Side by side', 'Whole sheet', 'Step by step']);
/** It stays as it is from case to case. @type {(typeof MODES)[number]} */
let mode = 'Overlay';

/** @param {Row} row */
async function casePage(row) {
  const detail = await detailOf(row);
  const subjects = subjectsOf(detail);
  const hasCard = new Set(subjects.flatMap((subject) => subject.findings));
  const ofSheet = detail.findings.filter((it) => it.object === null && !it.explained_by && !hasCard.has(it));
  const sides = /** @type {const} */ (['baseline', 'candidate']).filter((side) => detail[side].length > 0);
  document.title = `imvar: ${row.name}`;
  if (mode === 'Step by step' && sides.length === 2) return [caseHeader(row, true), stepper(detail)];
  const showsSheet = mode === 'Whole sheet' || subjects.length === 0 || row.verdict === 'new';

  const cards = html('div');
  const more = paged(cards, mode === 'Whole sheet' || sides.length === 0 ? [] : subjects, 10, subjectCard);
  const listed =
    cards.childElementCount > 0 || detail.scan ? ofSheet : detail.findings.filter((finding) => !finding.explained_by);
  /** @type {(finding: Finding) => HTMLElement} */
  const line = ({ object, message }) => html('li', {}, object && html('b', {}, `${object}: `), message);
  return [
    caseHeader(row, sides.length > 0),
    detail.error !== null && html('pre', { class: 'card failed' }, detail.error),
    listed.length > 0 && html('ul', { class: 'card of-sheet' }, ...listed.map(line)),
    ...(detail.map ? mapCards(detail.map) : []),
    detail.scan !== undefined && scanCard(detail.scan, detail.findings),
    showsSheet &&
      sides.length > 0 &&
      html('div', { class: 'card views sheets' }, ...sides.map((it) => sheetViewer(detail, it))),
    cards,
    more,
  ];
}

/**
 * @param {Row} row
 * @param {boolean} hasPictures
 */
function caseHeader(row, hasPictures) {
  const matching = matchingRows().filter((it) => it.key);
  const order = matching.includes(row) ? matching : results.flagged;
  const place = order.indexOf(row);
  /** @type {(word: string, key: string, href: string | undefined) => HTMLElement} */
  const link = (word, key, href) => html('a', { class: 'button', href, 'data-key': key }, word, keyHint(key));
  /** @type {(to: Row | undefined) => string | undefined} */
  const hrefOf = (to) => to && linkTo(to);
  const modes = MODES.map((name, index) => {
    const click = () => {
      mode = name;
      render();
    };
    const attributes = { id: `mode-${index}`, 'aria-pressed': String(name === mode), 'data-key': index + 1, click };
    return html('button', attributes, name, keyHint(String(index + 1)));
  });
  const group = results.groups.find(({ id }) => id === row.group);
  return html(
    'header',
    {},
    html(
      'nav',
      { class: 'bar' },
      link('Overview', 'o', '#'),
      link('Previous', 'k', hrefOf(order[place - 1])),
      link('Next', 'j', hrefOf(order[place + 1])),
      html('span', { class: 'quiet' }, `${figure(place + 1)} of ${figure(order.length)}`),
      decisionBar([row], 'case', true),
    ),
    html(
      'h1',
      {},
      row.name,
      ' ',
      badge(stateOf(row)),
      ' ',
      row.remark && html('small', { class: 'quiet' }, row.remark),
    ),
    group && html('p', { class: 'quiet' }, `In the group: ${group.summary}`),
    group && causeLine(group),
    hasPictures && html('div', { class: 'bar' }, ...modes, legend()),
  );
}

/** @param {string} key */
function keyHint(key) {
  return html('kbd', { 'aria-hidden': 'true' }, key);
}

function legend() {
  /** @type {(word: string, sample: SVGElement) => HTMLElement} */
  const entry = (word, sample) => html('span', {}, svg('svg', { class: 'world', viewBox: '0 0 30 12' }, sample), word);
  /** @type {(side: string) => SVGElement} */
  const line = (side) => svg('g', { class: side }, svg('path', { class: 'outline', d: 'M0 6H30' }));
  const fill = svg('path', { class: 'between', d: 'M0 0H30V12H0Z' });
  return html(
    'div',
    { class: 'legend' },
    entry('baseline', line('baseline')),
    entry('candidate', line('candidate')),
    entry('difference', fill),
  );
}

/** @param {Subject} subject */
function subjectCard(subject) {
  const { name, before, after, findings, folded = [] } = subject;
  const whole = new Camera(frameOf(subject));
  const worst = findings.find((finding) => finding.spot);
  const isSmall = worst && sizeOf(closeUp(subject, worst)) < sizeOf(whole.home) / 2;
  const near = isSmall && mode !== 'Side by side' ? new Camera(closeUp(subject, worst)) : whole;
  /** @type {(title: string, camera: Camera, scene: SVGElement[]) => HTMLElement} */
  const view = (title, camera, scene) => viewer({ title, camera, scene, annotate: (it) => annotations(subject, it) });

  const title = before && after ? 'Both versions, aligned' : before ? 'Baseline only' : 'Candidate only';
  const views =
    mode === 'Side by side' && before && after
      ? [view('Baseline', whole, [drawn(before, 'candidate')]), view('Candidate', whole, [drawn(after, 'candidate')])]
      : [view(title, whole, overlay(subject)), near !== whole && view('Close up', near, overlay(subject))];

  /** @type {(finding: Finding) => HTMLElement} */
  const line = (finding) => {
    const { full, against } = wordsOf(finding);
    const text = html('span', {}, finding.severity === 'note' && 'Note: ', full, against && html('small', {}, against));
    const click = () => near.show(closeUp(subject, finding));
    const content = finding.spot ? html('button', { title: 'Show the spot', click }, text) : text;
    return html('li', { class: finding.severity }, content);
  };
  const lines = findings.filter((it) => it.explained_by !== it.metric || it.severity === 'note').map(line);
  const summary = html('summary', { class: 'quiet' }, `What follows from this (${figure(folded.length)})`);
  const more = folded.length > 0 && html('details', {}, summary, html('ul', {}, ...folded.map(line)));
  const words = html('div', { class: 'words' }, html('h2', {}, name), html('ul', {}, ...lines), more);
  return html('article', { class: 'card subject' }, words, html('div', { class: 'views' }, ...views));
}
