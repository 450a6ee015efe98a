// Draws a map on a canvas, which stays quick with hundreds of thousands of features. It needs no tiles.

const ROLES = ['outline', 'hole', 'line', 'point'];
const METRES_PER_DEGREE = 111_320;

/**
 * Calls `visit` with each path that html/detail/map.rs has packed: its role, then longitudes and latitudes in turn.
 * @param {string} text
 * @param {number} stepsPerDegree
 * @param {(role: string, points: number[]) => void} visit
 */
function unpack(text, stepsPerDegree, visit) {
  let at = 0;
  function next() {
    let [number, weight, letter] = [0, 1, 32];
    for (; letter >= 32; weight *= 32) {
      letter = text.charCodeAt(at++) - 63;
      number += (letter % 32) * weight;
    }
    return number % 2 ? -(number + 1) / 2 : number / 2;
  }
  const last = [0, 0];
  while (at < text.length) {
    const [role, points] = [ROLES[next()], /** @type {number[]} */ ([])];
    for (let n = 0, count = 2 * next(); n < count; n++) points.push((last[n % 2] += next()) / stepsPerDegree);
    visit(role, points);
  }
}

/** Metres east and north of a place, as long as they are at its latitude. */
class Flat {
  /** @param {ArrayLike<number>} origin */
  constructor(origin) {
    this.origin = origin;
    this.stretch = METRES_PER_DEGREE * Math.max(0.05, Math.cos((origin[1] * Math.PI) / 180));
  }

  /**
   * @param {number[]} points Longitudes and latitudes in turn.
   * @param {boolean} mayTurn Whether to take them the short way round the world.
   */
  of(points, mayTurn = true) {
    const [east, north] = [this.origin[0], this.origin[1]];
    const turns = mayTurn ? 360 * Math.round((points[0] - east) / 360) : 0;
    return points.map((value, n) =>
      n % 2 ? (value - north) * METRES_PER_DEGREE : (value - turns - east) * this.stretch,
    );
  }
}

/** @type {WeakMap<MapDetail, Atlas>} */
const atlases = new WeakMap();

/** A map's paths, unpacked and flattened once. */
class Atlas {
  /** @param {MapDetail} map */
  static of(map) {
    return atlases.get(map) ?? /** @type {Atlas} */ (atlases.set(map, new Atlas(map)).get(map));
  }

  /** @param {MapDetail} map */
  constructor(map) {
    /** @type {Stroke[]} */
    const all = [];
    /** @type {(text: string | null, stepsPerDegree: number) => Stroke[]} */
    const strokes = (text, stepsPerDegree) => {
      const first = all.length;
      unpack(text ?? '', stepsPerDegree, (role, points) => all.push({ role, points, box: [0, 0, 0, 0] }));
      return all.slice(first);
    };
    this.unchanged = strokes(map.unchanged, 1e6);
    const drawn = map.changes.map((change) => ({
      change,
      before: strokes(change.before, 1e7),
      after: strokes(change.after, 1e7),
    }));

    // A map of the whole world keeps its usual edges. Any other is kept in one piece across the antimeridian.
    const isWorld =
      all.some(({ points }) => Math.abs(points[0]) < 90) && all.some(({ points }) => Math.abs(points[0]) > 170);
    const [, south, , north] = enclosing(all.map(({ points }) => [0, points[1], 0, points[1]]));
    const flat = new Flat([isWorld ? 0 : (all[0]?.points[0] ?? 0), (south + north) / 2]);
    for (const stroke of all) {
      stroke.points = flat.of(stroke.points, !isWorld);
      stroke.box = boxOf(stroke.points);
    }
    this.box = padded(enclosing(all.map(({ box }) => box)));
    /** @type {Mapped[]} */
    this.changes = drawn.map((it) => ({ ...it, box: enclosing(it.before.concat(it.after).map(({ box }) => box)) }));
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Projection} projection
   * @param {Mapped[]} shown
   */
  paint(pen, projection, shown) {
    /** @type {(name: string) => string} */
    const colour = (name) => getComputedStyle(pen.canvas).getPropertyValue(`--${name}`);
    const [grey, baseline, change] = ['pass', 'baseline', 'review'].map(colour);
    pen.fillStyle = pen.strokeStyle = grey;
    trace(pen, projection, this.unchanged, 1.5);

    pen.lineWidth = 2;
    pen.fillStyle = pen.strokeStyle = baseline;
    pen.setLineDash([5, 3]);
    trace(
      pen,
      projection,
      shown.flatMap((it) => (hasNewGeometry(it.change) ? it.before : [])),
      4,
    );
    pen.fillStyle = pen.strokeStyle = change;
    pen.setLineDash([]);
    trace(
      pen,
      projection,
      shown.flatMap((it) => (hasNewGeometry(it.change) ? it.after : it.before)),
      4,
    );
  }
}

/** @param {MapChange} change */
function hasNewGeometry({ status, after }) {
  return status !== 'modified' || after !== null;
}

/**
 * Strokes the paths that are in view. One too small to show its shape is a dot.
 * @param {CanvasRenderingContext2D} pen
 * @param {Projection} projection
 * @param {Stroke[]} strokes
 * @param {number} dotPx
 */
function trace(pen, { at, width, height }, strokes, dotPx) {
  const [dx, dy] = at([0, 0]);
  const scale = at([1, 0])[0] - dx;
  for (const { role, points, box } of strokes) {
    const [left, right, top, bottom] = [
      dx + box[0] * scale,
      dx + box[2] * scale,
      dy - box[3] * scale,
      dy - box[1] * scale,
    ];
    if (right < 0 || left > width || bottom < 0 || top > height) continue;
    if (right - left < 4 && bottom - top < 4) {
      const size = role === 'point' ? dotPx + 2 : dotPx;
      pen.fillRect((left + right - size) / 2, (top + bottom - size) / 2, size, size);
      continue;
    }
    pen.beginPath();
    for (let n = 0; n < points.length; n += 2) pen.lineTo(dx + points[n] * scale, dy - points[n + 1] * scale);
    pen.stroke();
  }
}

/**
 * @param {number[]} points
 * @returns {Box}
 */
function boxOf(points) {
  /** @type {Box} */
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (let n = 0; n < points.length; n++) {
    box[n % 2] = Math.min(box[n % 2], points[n]);
    box[2 + (n % 2)] = Math.max(box[2 + (n % 2)], points[n]);
  }
  return box;
}

/** @param {Box[]} boxes */
function enclosing(boxes) {
  return boxOf(boxes.flat());
}

/**
 * A box that is worth looking at, even if it is around one point or none.
 * @param {Box} box
 * @param {number} [factor]
 * @returns {Box}
 */
function padded(box, factor = 1) {
  const LEAST_M = 10;
  if (!(box[0] <= box[2])) return [0, 0, LEAST_M, LEAST_M];
  const [x, y] = centreOf(box);
  const [across, up] = [box[2] - box[0], box[3] - box[1]].map((size) => (Math.max(size, LEAST_M) * factor) / 2);
  return [x - across, y - up, x + across, y + up];
}
