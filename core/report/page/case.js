// One case: each changed object in both versions, with its findings.

const MODES = /** @type {const} */ (['Overlay', 'Side by side', 'Whole sheet', 'Step by step']);
/** It stays as it is from case to case. @type {(typeof MODES)[number]} */
let mode = 'Overlay';

/** @param {Row} row */
async function casePage(row) {
  const detail = await detailOf(row);
  const { error, map, scan, picture } = detail;
  const sides = /** @type {const} */ (['baseline', 'candidate']).filter((side) => detail[side].length > 0);
  const failure =
    error !== null && (row.verdict === 'error' ? html('pre', { class: 'card failed' }, error) : undrawn(error));
  const ofWhole = detail.findings.filter((finding) => finding.object === null);
  /** @type {Child[]} */
  let content = [findingList(detail.findings)];
  if (map) content = [leadOf(ofWhole, map.digest), ...mapCards(map)];
  else if (scan) content = [leadOf(ofWhole), ...(await scanCards({ ...detail, scan }))];
  else if (picture) content = [leadOf(ofWhole), ...pictureCards(detail.findings, picture)];
  else if (mode === 'Step by step' && sides.length === 2) content = [stepper(detail)];
  else if (sides.length > 0) content = sheetCards(row, detail, sides);
  return [caseHeader(row, sides.length, error === null), failure, ...content, plotCards(detail.plots)];
}

/**
 * What is said of a map or a scan as a whole. It scrolls, so that the picture stays in view under it.
 * @param {Finding[]} findings
 * @param {MapDetail['digest']} [digest]
 */
function leadOf(findings, digest) {
  const kinds =
    digest && html('ul', { id: 'digest', class: 'of-sheet' }, ...digest[1].map((line) => html('li', {}, line)));
  const content = [digest && html('h2', {}, digest[0]), kinds, findingList(findings)];
  const attributes = { id: 'lead', class: 'card scrolls', tabindex: 0, role: 'group', 'aria-label': 'As a whole' };
  return content.some(Boolean) && html('div', attributes, ...content);
}

/** @param {Finding[]} findings */
function findingList(findings) {
  /** @type {(finding: Finding) => HTMLElement} */
  const line = ({ object, message, severity }) =>
    html('li', { class: severity }, severity === 'note' && 'Note: ', object && html('b', {}, `${object}: `), message);
  const listed = findings.filter((finding) => !finding.explained_by);
  return listed.length > 0 && paged('of-sheet', html('ul', { class: 'card of-sheet' }), listed, 200, line);
}

/**
 * @param {Row} row
 * @param {Detail} detail
 * @param {('baseline' | 'candidate')[]} sides
 */
function sheetCards(row, detail, sides) {
  const all = subjectsOf(detail);
  const subjects = mode === 'Whole sheet' ? [] : all;
  const hasCard = new Set(subjects.flatMap((subject) => [...subject.findings, ...(subject.folded ?? [])]));
  const showsSheet = subjects.length === 0 || row.verdict === 'new';
  const linked = subjects.findIndex(({ id }) => id === address.get('piece'));
  return [
    noticeIfAbsent(
      'piece',
      all.map(({ id }) => id),
    ),
    findingList(detail.findings.filter((finding) => !hasCard.has(finding))),
    showsSheet &&
      html('div', { id: 'sheets', class: 'card' }, withLegend('sheets', ...sides.map((it) => sheetViewer(detail, it)))),
    paged('subjects', html('div'), subjects, 10, subjectCard, linked),
  ];
}

/**
 * @param {Row} row
 * @param {number} sheets How many versions there are to draw as sheets.
 * @param {boolean} isDrawn
 */
function caseHeader(row, sheets, isDrawn) {
  const matching = matchingRows().filter(({ key }) => key);
  const order = matching.includes(row) ? matching : rows.filter(({ key }) => key);
  const place = order.indexOf(row);
  /** @type {(word: string, key: string, href: string | undefined) => HTMLElement} */
  const link = (word, key, href) => html('a', { class: 'button', href, 'data-key': key }, word, keyHint(key));
  /** @type {(to: Row | undefined) => string | undefined} */
  const hrefOf = (to) => to && linkTo(to);
  const modes = MODES.map((name, index) => {
    const click = () => {
      mode = name;
      keepInAddress({ mode: index > 0 ? name : null });
      render();
    };
    const attributes = { id: `mode-${index}`, 'aria-pressed': String(name === mode), 'data-key': index + 1, click };
    const needsBoth = name === 'Side by side' || name === 'Step by step';
    return (sheets === 2 || !needsBoth) && html('button', attributes, name, keyHint(String(index + 1)));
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
      decisionBar({ id: row.key ?? '', cases: [row], isDrawn: Promise.resolve(isDrawn) }),
      takeBackButton(),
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
    ...ageLines([row]),
    results.areOrders && row.verdict === 'review' && acceptLine(row),
    sheets > 0 && html('div', { class: 'bar' }, ...modes),
  );
}

/** @param {Row} order */
function acceptLine({ name }) {
  const option = `--accept '${name.replaceAll("'", "'\\''")}'`;
  return html(
    'p',
    { id: 'accept' },
    'If it is sound, vet it again with ',
    html('code', {}, option),
    ' to make it a case.',
  );
}

/** @param {Subject} subject */
function subjectCard(subject) {
  const { id, name, before, after, findings, folded = [], isAlone } = subject;
  const whole = new Camera(frameOf(subject), `zoom.${id}`, { piece: id });
  const worst = findings.find((finding) => finding.spot);
  const isSmall = worst && sizeOf(closeUp(subject, worst)) < sizeOf(whole.home) / 2;
  const near =
    isSmall && mode !== 'Side by side' ? new Camera(closeUp(subject, worst), `near.${id}`, { piece: id }) : whole;
  /** @type {(title: string, camera: Camera, scene: SVGElement[]) => HTMLElement} */
  const view = (title, camera, scene) => viewer({ title, camera, scene, annotate: (it) => annotations(subject, it) });

  const alone = `${titleOf(before ? 'baseline' : 'candidate')} only`;
  const both = subject.mirrored ? 'With the mirroring undone' : 'Both versions, aligned';
  const title = isAlone ? 'Whole piece' : before && after ? both : alone;
  /** @type {(title: string, scene: (shown: Subject) => SVGElement[]) => Child} */
  const mirroredView = (title, scene) => {
    const shown = asMirrored(subject);
    return (
      shown &&
      viewer({
        title,
        camera: new Camera(frameOf(shown), `mirrored.${id}`, { piece: id }),
        scene: scene(shown),
        annotate: () => [],
      })
    );
  };
  const views =
    mode === 'Side by side' && before && after
      ? [
          view(titleOf('baseline'), whole, [drawn(before, 'baseline')]),
          mirroredView(titleOf('candidate'), (shown) => [drawn(shown.after, 'candidate')]),
          view(subject.mirrored ? both : titleOf('candidate'), whole, [drawn(after, 'candidate')]),
        ]
      : [
          mirroredView('Both versions, as they are', overlay),
          view(title, whole, overlay(subject)),
          near !== whole && view('Close up', near, overlay(subject)),
        ];

  /** @type {(finding: Finding) => HTMLElement} */
  const line = (finding) => {
    const { full, against } = wordsOf(finding);
    const text = html('span', {}, finding.severity === 'note' && 'Note: ', full, against && html('small', {}, against));
    const click = () => near.show(closeUp(subject, finding));
    const content = finding.spot ? html('button', { title: 'Show the spot', click }, text) : text;
    return html('li', { class: finding.severity }, content);
  };
  // A finding that is folded under a like one is listed too, unless it says nothing else.
  const said = [...Map.groupBy(findings, ({ message }) => message).values()].map(([first]) => first);
  const lines = findings
    .filter((finding) => finding.explained_by !== finding.metric || said.includes(finding))
    .map(line);
  const following = () => html('ul', {}, ...folded.map(line));
  const more =
    folded.length > 0 && folding(`follows ${id}`, `What follows from this (${figure(folded.length)})`, following);
  /** @type {(event: Event) => void} */
  const click = (event) => (event.preventDefault(), keepInAddress({ piece: id }), card.scrollIntoView());
  const href = `#${new URLSearchParams({ case: address.get('case') ?? '', piece: id })}`;
  const heading = html('h2', {}, html('a', { href, title: 'A link to this', click }, name));
  const words = html('div', { class: 'words' }, heading, html('ul', {}, ...lines), more);
  const card = html('article', { id: `piece ${id}`, class: 'card subject' }, words, withLegend('', ...views));
  return card;
}
