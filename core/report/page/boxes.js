// Upright boxes, by which all is framed.

/**
 * @param {Box} box
 * @returns {XY}
 */
function centreOf([left, bottom, right, top]) {
  return [(left + right) / 2, (bottom + top) / 2];
}

/** @param {Box} box */
function sizeOf([left, bottom, right, top]) {
  return Math.max(right - left, top - bottom) || 1;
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

/** @param {{ box: Box }[]} parts */
function enclosing(parts) {
  const all = boxOf([]);
  for (const { box } of parts) for (let n = 0; n < 4; n++) all[n] = (n < 2 ? Math.min : Math.max)(all[n], box[n]);
  return all;
}

/**
 * A box that is worth looking at, even if it is around one point or none.
 * @param {Box} box
 * @param {number} [factor]
 * @returns {Box}
 */
function padded(box, factor = 1) {
  const LEAST = 10;
  if (!(box[0] <= box[2])) return [0, 0, LEAST, LEAST];
  const [x, y] = centreOf(box);
  const [across, up] = [box[2] - box[0], box[3] - box[1]].map((size) => (Math.max(size, LEAST) * factor) / 2);
  return [x - across, y - up, x + across, y + up];
}
