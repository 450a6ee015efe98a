// A case that is a scan: both versions' contours over the image, slice by slice.

/** More rings on one slice would hide what they point at. */
const MOST_SPOTS = 5;

/**
 * The area and the contour of some runs, each as a `d`, in columns and rows.
 * @param {number[]} runs Row, start and end in turn.
 */
function contourOf(runs) {
  let [area, contour] = ['', ''];
  /** For each line between two rows, where the runs on either side of it begin and end. @type {Map<number, number[]>} */
  const ends = new Map();
  for (let n = 0; n < runs.length; n += 3) {
    const [row, start, end] = runs.slice(n, n + 3);
    area += `M${start} ${row}H${end}v1H${start}z`;
    contour += `M${start} ${row}v1M${end} ${row}v1`;
    for (const line of [row, row + 1]) ends.set(line, [...(ends.get(line) ?? []), start, end]);
  }
  // The contour runs along a line wherever just one of its two rows is inside.
  for (const [line, columns] of ends) {
    columns.sort((a, b) => a - b);
    for (let n = 0; n < columns.length; n += 2) {
      if (columns[n] < columns[n + 1]) contour += `M${columns[n]} ${line}H${columns[n + 1]}`;
    }
  }
  return { area, contour };
}

/**
 * @param {ScanDetail} scan
 * @param {ScanSlice} slice
 */
function sliceScene({ size: [width, height], spacing }, { picture, runs }) {
  const layers = Object.values(runs).flatMap((sides) => {
    const [before, after] = sides.map(contourOf);
    return [
      svg('path', { class: 'between', d: before.area + after.area }),
      svg('path', { class: 'earlier', d: before.contour }),
      svg('path', { class: 'later', d: after.contour }),
    ];
  });
  const href = `data:image/png;base64,${picture}`;
  const image = picture && svg('image', { href, width, height, preserveAspectRatio: 'none' });
  const transform = `scale(${spacing[0]} ${-spacing[1]})`;
  return [svg('g', { class: 'slice', transform }, svg('rect', { width, height }), image, ...layers)];
}

/**
 * The whole slice, and the part of it that the regions take in any slice.
 * @param {ScanDetail} scan
 * @returns {Box[]}
 */
function scanBoxes({ size, spacing: [across, down], slices }) {
  const runs = slices.flatMap((slice) => Object.values(slice.runs).flat(2));
  const [left, top, right, bottom] = boxOf(
    runs.flatMap((row, n) => (n % 3 ? [] : [runs[n + 1], row, runs[n + 2], row + 1])),
  );
  return [
    [0, -size[1] * down, size[0] * across, 0],
    padded([left * across, -bottom * down, right * across, -top * down], 1.15),
  ];
}

/**
 * @param {ScanDetail} scan
 * @param {ScanSlice} slice
 * @param {Projection} projection
 */
function sliceNotes({ sides, spots, spacing }, slice, { at, width, height }) {
  const edges = [
    [24, height / 2],
    [width - 24, height / 2],
    [width / 2, 16],
    [width / 2, height - 14],
  ];
  const names = (sides ?? []).map((side, n) =>
    svg('text', { class: 'name side', x: edges[n][0], y: edges[n][1] }, side),
  );
  const here = Object.values(spots).filter((spot) => Math.round(spot[2]) === slice.index);
  const places = here
    .slice(0, MOST_SPOTS)
    .map(([column, row]) => at([(column + 0.5) * spacing[0], -(row + 0.5) * spacing[1]]));
  return [...names, ...places.map(([cx, cy]) => svg('circle', { class: 'ring', cx, cy, r: 15 }))];
}

/** @param {ScanDetail} scan */
function worstSlice({ slices }) {
  return slices.reduce((worst, slice, n) => (slice.differing > slices[worst].differing ? n : worst), 0);
}

/**
 * @param {ScanDetail} scan
 * @param {Finding[]} findings
 */
function scanCard(scan, findings) {
  const [cameras, views] = [scanBoxes(scan).map((box) => new Camera(box)), html('div', { class: 'views' })];
  const status = html('b', { id: 'slice', role: 'status' });
  const input = () => show(slider.valueAsNumber);
  const slider = html('input', { type: 'range', min: 0, max: scan.slices.length - 1, 'aria-label': 'Slice', input });
  /** @type {(word: string, key: string, by: number) => HTMLElement} */
  const button = (word, key, by) =>
    html('button', { 'data-key': key, click: () => ((slider.valueAsNumber += by), input()) }, word, keyHint(key));

  /** @param {number} place */
  function show(place) {
    const slice = scan.slices[(slider.valueAsNumber = place)];
    const most = place === worstSlice(scan) && slice.differing > 0 ? ', the most of any' : '';
    status.textContent = `Slice ${slice.index + 1} of ${scan.size[2]}: ${counted(slice.differing, 'pixel')} changed${most}`;
    views.replaceChildren(
      ...['Whole slice', 'Close up'].map((title, n) => {
        cameras[n].viewers = [];
        return viewer({
          title,
          camera: cameras[n],
          scene: sliceScene(scan, slice),
          annotate: (it) => sliceNotes(scan, slice, it),
        });
      }),
    );
  }
  show(worstSlice(scan));

  const lines = findings.map(({ object, message, severity, explained_by }, place) => {
    const slice = scan.slices.findIndex(({ index }) => index === Math.round(scan.spots[place]?.[2]));
    const text = html('span', {}, object && html('b', {}, `${object}: `), message);
    const shown = slice < 0 ? text : html('button', { title: 'Show its slice', click: () => show(slice) }, text);
    return object !== null && !explained_by && html('li', { class: severity }, shown);
  });
  const key = ['earlier', 'later'].map((side, n) =>
    html(
      'span',
      {},
      svg('svg', { class: 'world', viewBox: '0 0 30 12' }, svg('path', { class: side, d: 'M0 6H30' })),
      n ? 'candidate' : 'baseline',
    ),
  );
  const controls = scan.slices.length > 1 ? [button('Down', ',', -1), slider, button('Up', '.', 1)] : [];
  return html(
    'article',
    { class: 'card subject scan' },
    html('div', { class: 'bar' }, ...controls, status, html('div', { class: 'legend' }, ...key)),
    html('div', { class: 'words' }, html('ul', {}, ...lines)),
    views,
  );
}

/** @param {ScanDetail} scan */
function scanThumbnails(scan) {
  const slice = scan.slices[worstSlice(scan)];
  /** @type {(box: Box) => HTMLElement} */
  const still = (box) =>
    viewer({
      title: 'The slice that differs most',
      camera: new Camera(box),
      scene: sliceScene(scan, slice),
      annotate: () => [],
      isStill: true,
    });
  return scanBoxes(scan).map(still);
}
