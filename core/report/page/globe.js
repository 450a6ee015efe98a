// Longitudes and latitudes: unpacked, kept together across the antimeridian, and laid flat.

const ROLES = ['outline', 'hole', 'line', 'point'];
const METRES_PER_DEGREE = 111_320;
/** What spans more degrees than this is the world, and keeps its usual edges. */
const WORLD_DEG = 270;

/**
 * The paths that html/detail/packing.rs has packed, in degrees.
 * @param {string | null} packed
 * @param {number} [stepsPerDegree]
 */
function unpack(packed, stepsPerDegree = 1e7) {
  const text = packed ?? '';
  let at = 0;
  function next() {
    let [number, weight, letter] = [0, 1, 32];
    for (; letter >= 32; weight *= 32) {
      letter = text.charCodeAt(at++) - 63;
      number += (letter % 32) * weight;
    }
    return number % 2 ? -(number + 1) / 2 : number / 2;
  }
  const [last, strokes] = [[0, 0], /** @type {Stroke[]} */ ([])];
  while (at < text.length) {
    const [role, points] = [ROLES[next()], /** @type {number[]} */ ([])];
    for (let n = 0, count = 2 * next(); n < count; n++) points.push((last[n % 2] += next()) / stepsPerDegree);
    strokes.push({ role, points, box: boxOf(points) });
  }
  return strokes;
}

/**
 * The same longitude, by whole turns as near as can be to another.
 * @param {number} longitude
 * @param {number} other
 */
function nearLongitude(longitude, other) {
  return longitude - 360 * Math.round((longitude - other) / 360);
}

/**
 * The longitude around which some paths lie closest together: the one opposite the widest gap between them.
 * @param {Stroke[]} strokes
 */
function middleLongitude(strokes) {
  const [west, , east] = enclosing(strokes);
  if (east - west < 180) return (west + east) / 2 || 0;
  const isTaken = new Uint8Array(360);
  for (const { box } of strokes) {
    for (let degree = Math.floor(box[0]); degree <= box[2]; degree++) isTaken[((degree % 360) + 360) % 360] = 1;
  }
  let [gap, widest, end] = [0, 0, 0];
  for (let degree = 0; degree < 720; degree++) {
    gap = isTaken[degree % 360] ? 0 : gap + 1;
    if (gap > widest) [widest, end] = [gap, degree + 1];
  }
  return 360 - widest > WORLD_DEG ? 0 : nearLongitude(end - widest / 2 + 180, 0);
}

/** Metres east and north of a place, as long as they are at its latitude. */
class Flat {
  /** @param {XY} origin */
  constructor(origin) {
    this.origin = origin;
    this.stretch = METRES_PER_DEGREE * Math.max(0.05, Math.cos((origin[1] * Math.PI) / 180));
  }

  /**
   * @param {number[]} points Longitudes and latitudes in turn.
   * @param {number} turn Degrees to add to the longitudes.
   */
  of(points, turn) {
    const [east, north] = this.origin;
    return points.map((value, n) =>
      n % 2 ? (value - north) * METRES_PER_DEGREE : (value + turn - east) * this.stretch,
    );
  }

  /**
   * Changes paths from degrees to metres, each on the side of the antimeridian that is nearer to a longitude.
   * @param {Stroke[]} strokes
   * @param {number} longitude
   */
  lay(strokes, longitude) {
    for (const stroke of strokes) {
      const [middle] = centreOf(stroke.box);
      stroke.points = this.of(stroke.points, nearLongitude(middle, longitude) - middle);
      stroke.box = boxOf(stroke.points);
    }
  }

  /**
   * @param {XY} point
   * @returns {XY}
   */
  degrees([x, y]) {
    return [nearLongitude(this.origin[0] + x / this.stretch, 0), this.origin[1] + y / METRES_PER_DEGREE];
  }

  /**
   * A place in words, with as many digits as a pixel is worth.
   * @param {XY} point
   * @param {number} scale
   */
  locate(point, scale) {
    const [longitude, latitude] = this.degrees(point);
    const digits = Math.max(1, Math.min(7, Math.ceil(Math.log10(scale * METRES_PER_DEGREE))));
    /** @type {(degrees: number, ends: string) => string} */
    const words = (degrees, ends) => `${Math.abs(degrees).toFixed(digits)}° ${ends[degrees < 0 ? 0 : 1]}`;
    return Math.abs(latitude) > 90 ? '' : `${words(latitude, 'SN')}, ${words(longitude, 'WE')}`;
  }

  /**
   * A bar of a round length, which holds from west to east in the middle of the view.
   * @param {Projection} projection
   */
  scaleBar({ scale, centre, height }) {
    const MOST_PX = 110;
    const latitude = (this.degrees(centre)[1] * Math.PI) / 180;
    const metresPerPx = (METRES_PER_DEGREE * Math.cos(latitude)) / this.stretch / scale;
    if (!(metresPerPx > 0)) return [];
    const power = 10 ** Math.floor(Math.log10(MOST_PX * metresPerPx));
    const metres = power * ([5, 2].find((times) => times * power <= MOST_PX * metresPerPx) ?? 1);
    const [length, y] = [metres / metresPerPx, height - 34];
    const words =
      metres >= 1000
        ? `${figure(metres / 1000)} km`
        : metres >= 1
          ? `${figure(metres)} m`
          : `${figure(metres * 1000)} mm`;
    const bar = svg('path', { d: `M12 ${y - 5}v5h${length}v-5` });
    return [svg('g', { class: 'scale' }, bar, svg('text', { class: 'name', x: 12 + length / 2, y: y - 12 }, words))];
  }
}
