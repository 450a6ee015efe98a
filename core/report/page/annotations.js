// Writes findings onto a picture. It goes by what a finding has, not by which plugin made it:
// two places make a dimension, a signed change of a named path is written along that path, and one place is circled.

/**
 * @param {Subject} subject
 * @param {Projection} projection
 * @param {number} [most] How many findings to write, worst first.
 */
function annotations({ findings, folded = [], before, after }, projection, most = Infinity) {
  const outline = (before ?? after)?.paths.filter((path) => path.role !== 'seam') ?? [];
  const middle = projection.at(centreOf(boundsOf([{ name: '', paths: outline }])));
  const labels = new Labels(projection);
  /** @type {SVGElement[]} */
  const marks = [];

  // Of what follows from another finding, only a seam's change in length is written, since that takes little room.
  const lengths = folded.filter((finding) => finding.baseline !== undefined && spotLength(finding) === 0);
  const placed = [...findings, ...lengths]
    .filter((finding) => finding.spot)
    .slice(0, most)
    .map((finding) => ({
      finding,
      from: projection.at(finding.spot?.from ?? []),
      to: projection.at(finding.spot?.to ?? []),
    }))
    .filter(({ from, to }) => labels.isInView(from) || labels.isInView(to));
  // No label may hide a dimension, whichever of the two comes first.
  for (const { from, to } of placed.filter(({ finding }) => spotLength(finding) > 0)) {
    labels.taken.push([
      ...centreOf([...from, ...to]),
      Math.abs(to[0] - from[0]) / 2 + 8,
      Math.abs(to[1] - from[1]) / 2 + 8,
    ]);
  }
  for (const { finding, from, to } of placed) {
    const outward = direction(middle, from);
    const along = before?.paths.filter((path) => path.label && finding.part?.split(' + ').includes(path.label)) ?? [];

    if (spotLength(finding) > 0) {
      marks.push(...dimension(from, to), ...labels.beside(amount(finding), centreOf([...from, ...to]), outward));
    } else if (finding.baseline !== undefined && along.length > 0) {
      const heading = headingNear(
        from,
        along.map((path) => pointsOf(path).map(projection.at)),
      );
      marks.push(...labels.along(`${figure(finding.value, true)} ${finding.unit ?? ''}`, from, heading, outward));
    } else {
      marks.push(svg('circle', { class: 'ring', cx: from[0], cy: from[1], r: 15 }));
      if (!finding.explained_by) marks.push(...labels.beside(wordsOf(finding).brief, from, outward));
    }
  }
  // Lines go under the labels.
  return marks.sort((a, b) => Number(a.matches('text, .tag')) - Number(b.matches('text, .tag')));
}

/** @param {Finding} finding */
function spotLength({ spot }) {
  return spot ? Math.hypot(spot.to[0] - spot.from[0], spot.to[1] - spot.from[1]) : 0;
}

/** @param {Finding} finding */
function amount({ value, baseline, unit = '' }) {
  const number = baseline === undefined ? figure(value) : `${figure(baseline)} → ${figure(baseline + value)}`;
  return /^\p{L}/u.test(unit) ? `${number} ${unit}` : number + unit;
}

/**
 * @param {XY} from
 * @param {XY} to
 * @returns {XY}
 */
function direction(from, to) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  return length > 0 ? [(to[0] - from[0]) / length, (to[1] - from[1]) / length] : [0, -1];
}

/**
 * An arrow from where something was to where it is. One too short to see is circled.
 * @param {XY} from
 * @param {XY} to
 */
function dimension(from, to) {
  const [x, y] = direction(from, to);
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const bar = `M${from[0] - 7 * y} ${from[1] + 7 * x}l${14 * y} ${-14 * x}`;
  const head = `M${to[0] - 8 * x - 5 * y} ${to[1] - 8 * y + 5 * x}L${to}l${-8 * x + 5 * y} ${-8 * y - 5 * x}`;
  return length < 12
    ? [svg('circle', { class: 'ring dimension', cx: (from[0] + to[0]) / 2, cy: (from[1] + to[1]) / 2, r: 13 })]
    : [svg('path', { class: 'dimension', d: `${bar}M${from}L${to}${head}` })];
}

/**
 * The direction of the segment that passes nearest to a point.
 * @param {XY} point
 * @param {XY[][]} lines
 */
function headingNear([x, y], lines) {
  const segments = lines.flatMap((line) => line.slice(1).map((end, index) => [line[index], end]));
  /** @type {(segment: XY[]) => number} */
  const detour = ([a, b]) =>
    Math.hypot(a[0] - x, a[1] - y) + Math.hypot(b[0] - x, b[1] - y) - Math.hypot(b[0] - a[0], b[1] - a[1]);
  const [from, to] = segments.reduce((best, segment) => (detour(segment) < detour(best) ? segment : best));
  return direction(from, to);
}
