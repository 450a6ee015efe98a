// Writes findings onto a picture. It goes by what a finding has, not by which plugin made it:
// two places make a dimension, a signed change of a named path is written along that path, and one place is circled.

const LETTER_PX = 7.6;
const LINE_PX = 18;
/** The height of the caption that lies over a picture. */
const CAPTION_PX = 30;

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
  for (const finding of [...findings, ...lengths].filter((finding) => finding.spot).slice(0, most)) {
    const [from, to] = [projection.at(finding.spot?.from ?? []), projection.at(finding.spot?.to ?? [])];
    if (!labels.isInView(from) && !labels.isInView(to)) continue;
    const outward = direction(middle, from);
    const along = before?.paths.filter((path) => path.label && finding.part?.split(' + ').includes(path.label)) ?? [];

    if (spotLength(finding) > 0) {
      const centre = /** @type {XY} */ ([(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]);
      labels.taken.push([...centre, Math.abs(to[0] - from[0]) / 2 + 8, Math.abs(to[1] - from[1]) / 2 + 8]);
      marks.push(...dimension(from, to), ...labels.beside(amount(finding), centre, outward));
    } else if (finding.baseline !== undefined && along.length > 0) {
      const heading = headingNear(
        from,
        along.map((path) => pointsOf(path).map(projection.at)),
      );
      marks.push(labels.along(`${figure(finding.value, true)} ${finding.unit ?? ''}`, from, heading, outward));
    } else {
      marks.push(svg('circle', { class: 'ring', cx: from[0], cy: from[1], r: 15 }));
      if (!finding.explained_by) marks.push(...labels.beside(wordsOf(finding).brief, from, outward));
    }
  }
  return marks;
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

/** Places labels in view and clear of each other. */
class Labels {
  /** @param {Projection} projection */
  constructor({ width, height }) {
    this.width = width;
    this.height = height;
    /** Centre, half width and half height of each. @type {number[][]} */
    this.taken = [];
  }

  /** @param {XY} point */
  isInView([x, y]) {
    return x >= 0 && y >= 0 && x <= this.width && y <= this.height;
  }

  /**
   * A label away from a place, with a line to it.
   * @param {string} text
   * @param {XY} place
   * @param {XY} outward
   */
  beside(text, place, outward) {
    const half = /** @type {XY} */ ([(text.length * LETTER_PX) / 2 + 8, LINE_PX / 2 + 3]);
    const turns = [0, 0.6, -0.6, 1.3, -1.3, Math.PI, 2.2, -2.2].map(
      (turn) => Math.atan2(outward[1], outward[0]) + turn,
    );
    const tries = [32, 60].flatMap((gap) =>
      turns.map((angle) => [
        place[0] + Math.cos(angle) * (gap + half[0]),
        place[1] + Math.sin(angle) * (gap + half[1]),
      ]),
    );
    const [x, y] = this.take(tries, half);
    const [dx, dy] = direction(place, [x, y]);
    return [
      svg('path', { class: 'leader', d: `M${place[0] + 14 * dx} ${place[1] + 14 * dy}L${x} ${y}` }),
      svg('rect', { class: 'tag', x: x - half[0], y: y - half[1], width: 2 * half[0], height: 2 * half[1], rx: 5 }),
      svg('text', { class: 'on-tag', x, y }, text),
    ];
  }

  /**
   * A label that runs along a line, on its inner side if there is room.
   * @param {string} text
   * @param {XY} place
   * @param {XY} heading
   * @param {XY} outward
   */
  along(text, place, [dx, dy], outward) {
    const side = dx * outward[1] - dy * outward[0] > 0 ? -1 : 1;
    const length = (text.length * LETTER_PX) / 2;
    const half = /** @type {XY} */ ([Math.abs(dx) * length + 6, Math.abs(dy) * length + 6]);
    const tries = [13, -13, 31, -31].map((gap) => [place[0] - dy * side * gap, place[1] + dx * side * gap]);
    const [x, y] = this.take(tries, half);
    const degrees = (Math.atan(dy / dx) * 180) / Math.PI;
    return svg(
      'text',
      { class: 'along', transform: `translate(${x} ${y}) rotate(${degrees > 85 ? -90 : degrees})` },
      text,
    );
  }

  /**
   * The first of some centres at which a label is free, or else the first drawn into view.
   * @param {number[][]} tries
   * @param {XY} half
   * @returns {XY}
   */
  take(tries, [halfWidth, halfHeight]) {
    /** @type {(centre: number[]) => XY} */
    const inView = ([x, y]) => [
      Math.max(halfWidth, Math.min(this.width - halfWidth, x)),
      Math.max(CAPTION_PX + halfHeight, Math.min(this.height - halfHeight, y)),
    ];
    /** @type {(centre: number[]) => boolean} */
    const isFree = (centre) =>
      inView(centre).every((value, axis) => value === centre[axis]) &&
      this.taken.every(
        ([x, y, w, h]) => Math.abs(x - centre[0]) > w + halfWidth || Math.abs(y - centre[1]) > h + halfHeight,
      );
    const centre = inView(tries.find(isFree) ?? tries[0]);
    this.taken.push([...centre, halfWidth, halfHeight]);
    return centre;
  }
}
