// Draws one slice of a scan: both versions' contours over the image, and what is written on them.

/** More rings on one slice would hide what they point at. */
const MOST_SPOTS = 5;
/** With more regions on one slice, only the chosen one is named. */
const MOST_NAMES = 12;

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
 * @param {string | undefined} href Its image.
 * @param {Region} [chosen] The other regions are faded.
 */
function sliceScene({ size: [width, height], spacing, regions, isCompared }, { runs }, href, chosen) {
  const layers = Object.entries(runs).map(([place, sides]) => {
    const [region, [before, after]] = [regions[Number(place)], sides.map(contourOf)];
    /** @type {(classes: string, d: string) => Child} */
    const path = (classes, d) => d && svg('path', { class: classes, d });
    return svg(
      'g',
      { class: chosen && chosen !== region ? 'region faded' : 'region', 'data-name': region.name },
      path('between', before.area === after.area || !isCompared ? '' : before.area + after.area),
      path('earlier', before.contour),
      path('later', after.contour),
    );
  });
  const image = href && svg('image', { href, width, height, preserveAspectRatio: 'none' });
  const transform = `scale(${spacing[0]} ${-spacing[1]})`;
  return svg('g', { class: 'slice', transform }, svg('rect', { width, height }), image, ...layers);
}

/**
 * @param {ScanDetail} scan
 * @returns {Box}
 */
function wholeSlice({ size, spacing }) {
  return [0, -size[1] * spacing[1], size[0] * spacing[0], 0];
}

/**
 * The part of a slice that some regions take in any slice.
 * @param {ScanDetail} scan
 * @param {Region[]} regions
 */
function aroundRegions({ spacing: [across, down] }, regions) {
  const [left, top, right, bottom] = boxOf(regions.flatMap(({ extent }) => extent));
  return padded([left * across, -bottom * down, right * across, -top * down], 1.15);
}

/**
 * The patient's sides, the names of the regions, and rings at the findings' spots.
 * @param {ScanDetail} scan
 * @param {ScanSlice} slice
 * @param {Region | undefined} chosen
 * @param {number[][]} spots
 * @param {Projection} projection
 */
function sliceNotes({ sides, spacing, regions }, slice, chosen, spots, projection) {
  const { at, width, height } = projection;
  const edges = [
    [24, height / 2],
    [width - 24, height / 2],
    [width / 2, 16],
    [width / 2, height - 36],
  ];
  const ends = (sides ?? []).map((side, n) =>
    svg('text', { class: 'name side', x: edges[n][0], y: edges[n][1] }, side),
  );
  /** @type {(voxel: number[]) => XY} */
  const place = ([column, row]) => at([(column + 0.5) * spacing[0], -(row + 0.5) * spacing[1]]);
  const here = spots.filter((spot) => Math.round(spot[2]) === slice.index).slice(0, MOST_SPOTS);
  const circles = here.map(place).map(([cx, cy]) => svg('circle', { class: 'ring', cx, cy, r: 15 }));

  const [labels, present] = [new Labels(projection), Object.entries(slice.runs)];
  const names = present.flatMap(([index, [before, after]]) => {
    const region = regions[Number(index)];
    if (chosen ? region !== chosen : present.length > MOST_NAMES) return [];
    const [row, start, end] = after.length > 0 ? after : before;
    const top = place([(start + end - 1) / 2, row]);
    return labels.isInView(top) ? labels.beside(region.name, top, [0, -1]) : [];
  });
  return [...ends, ...circles, ...names];
}

/**
 * A place in a slice in words, with the scan's value there.
 * @param {ScanDetail} scan
 * @param {ScanSlice} slice
 * @param {Float32Array | undefined} values
 * @param {XY} point
 */
function placeInSlice(scan, { index, picture }, values, [x, y]) {
  const [column, row] = [Math.floor(x / scan.spacing[0]), Math.floor(-y / scan.spacing[1])];
  if (Math.min(column, row) < 0 || column >= scan.size[0] || row >= scan.size[1]) return '';
  const [across, down] = [column, row].map((at, axis) =>
    Math.floor(((at + 0.5) * (picture?.size[axis] ?? 0)) / scan.size[axis]),
  );
  const value = values?.[down * (picture?.size[0] ?? 0) + across] ?? NaN;
  const place = millimetresOf(scan, [column, row, index]);
  const words = place ? `(${place.map((it) => figure(it)).join(', ')}) mm` : `column ${column + 1}, row ${row + 1}`;
  return Number.isNaN(value) ? words : `${words}: ${significant(value)}`;
}

/**
 * Where a voxel is in the patient, if the file says.
 * @param {ScanDetail} scan
 * @param {number[]} voxel
 */
function millimetresOf({ placing }, voxel) {
  const place = placing?.[0].map((origin, axis) =>
    voxel.reduce((sum, at, step) => sum + at * placing[1][step][axis], origin),
  );
  // A header in single precision is off by more than a figure would hide.
  return place?.map((coordinate) => Math.round(coordinate * 1000) / 1000);
}

/** @param {ScanDetail} scan */
async function scanThumbnails(scan) {
  const { picture } = scan.worst;
  const href = picture
    ? (scan.thumbnail ??= shaded(await valuesOf(picture), picture.size, ownWindow(scan)))
    : undefined;
  return [wholeSlice(scan), aroundRegions(scan, scan.regions)].map((box) =>
    viewer({
      title: 'The slice that differs most',
      camera: new Camera(box),
      scene: [sliceScene(scan, scan.worst, href)],
      annotate: () => [],
      isStill: true,
    }),
  );
}
