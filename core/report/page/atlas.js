// Draws a map on a canvas, which stays quick with hundreds of thousands of features. It needs no tiles.

/** They show on either scheme. A kind that a plugin brings gets a hue of its own. @type {Record<string, string>} */
const KIND_COLOURS = {
  removed: '#d7263d',
  added: '#1b9e4b',
  moved: '#e07b00',
  reshaped: '#9257dc',
  'attributes changed': '#2383e2',
  split: '#00a3a3',
  merged: '#d13fa7',
  'heights changed': '#9a6b2f',
  reversed: '#8a9400',
  swapped: '#6672e0',
  astray: '#c2572b',
  gap: '#b3005e',
  overlap: '#5b3fd1',
  disconnected: '#007a8a',
  reclassed: '#c79100',
};
/** How strongly a change is drawn that the filter leaves out, and the inside of an area. */
const FADED = 0.3;
const FILLED = 0.18;
/** A click may be this far from what it picks. */
const REACH_PX = 14;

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
    this.others = unpack(map.others, 1e6);
    const drawn = map.changes.map((change) => ({ change, before: unpack(change.before), after: unpack(change.after) }));
    const all = this.others.concat(drawn.flatMap(({ before, after }) => before.concat(after)));
    const middle = middleLongitude(all);
    this.flat = new Flat([middle, centreOf(enclosing(all))[1] || 0]);
    this.flat.lay(this.others, middle);

    /** @type {Map<string, number>} */
    const namesakes = new Map();
    /** @type {Mapped[]} */
    this.changes = drawn.map(({ change, before, after }) => {
      const own = before.concat(after);
      // The parts of a feature stay together, even where the map's edge runs between them.
      this.flat.lay(own, change.features ? middle : nearLongitude(middleLongitude(own), middle));
      const count = (namesakes.get(change.name) ?? 0) + 1;
      namesakes.set(change.name, count);
      const id = count > 1 ? `${change.name} (${count})` : change.name;
      const [was, is] = change.stays ? [[], before] : [before, after];
      return { id, change, before: was, after: is, box: enclosing(own), anchor: anchorOf(is.length > 0 ? is : was) };
    });
    this.box = padded(enclosing(all));
    // The worst kind is painted last, over the edges that it shares with others.
    this.byKind = [...Map.groupBy(this.changes, ({ change }) => change.kinds[0])].reverse();
    this.kinds = [...new Set(map.changes.flatMap((change) => change.kinds))];
  }

  /** @param {string} kind */
  colourOf(kind) {
    return Object.hasOwn(KIND_COLOURS, kind) ? KIND_COLOURS[kind] : `hsl(${this.kinds.indexOf(kind) * 137.5} 45% 50%)`;
  }

  /**
   * How far aside each copy of the map lies. From close by, it goes on beyond the antimeridian.
   * @param {number} widthM Of the view.
   */
  copies(widthM) {
    const world = 360 * this.flat.stretch;
    return widthM < world / 2 && this.box[2] - this.box[0] > world / 2 ? [-world, 0, world] : [0];
  }

  /**
   * Each change has the colour of its first kind.
   * @param {CanvasRenderingContext2D} pen
   * @param {Projection} projection
   * @param {(mapped: Mapped) => boolean} isShown The others are faded.
   */
  paint(pen, projection, isShown) {
    for (const aside of this.copies(projection.width / projection.scale)) {
      const frame = { ...projection, origin: projection.at([aside, 0]) };
      pen.fillStyle = pen.strokeStyle = getComputedStyle(pen.canvas).getPropertyValue('--pass');
      [pen.globalAlpha, pen.lineWidth] = [1, 1];
      trace(pen, frame, this.others, 1.5, false);
      pen.lineWidth = 2;
      for (const isInFront of [false, true]) {
        pen.globalAlpha = isInFront ? 1 : FADED;
        for (const [kind, own] of this.byKind) {
          pen.fillStyle = pen.strokeStyle = this.colourOf(kind);
          const some = own.filter((mapped) => isShown(mapped) === isInFront);
          pen.setLineDash([5, 3]);
          for (const { before } of some) trace(pen, frame, before, 4, false);
          pen.setLineDash([]);
          for (const { after, change } of some) trace(pen, frame, after, 4, !change.features);
        }
      }
    }
  }

  /**
   * The change whose lines are nearest to a point or, if none is near, the smallest whose area it is in.
   * @param {Mapped[]} changes
   * @param {XY} point
   * @param {number} scale
   */
  pick(changes, [x, y], scale) {
    const reach = REACH_PX / scale;
    let [best, least] = [/** @type {Mapped | undefined} */ (undefined), reach];
    for (const aside of this.copies(0)) {
      for (const mapped of changes) {
        const { box, before, after } = mapped;
        if (Math.max(box[0] - x + aside, x - aside - box[2], box[1] - y, y - box[3]) > reach) continue;
        for (const { distance, isInside } of [before, after].map((it) => seenFrom([x - aside, y], it))) {
          // Of two areas with an edge in common, the point is inside one.
          const away = isInside ? Math.min(distance, reach) - (1 + 1 / (1 + sizeOf(box))) / scale : distance;
          if (away < least) [best, least] = [mapped, away];
        }
      }
    }
    return best;
  }
}

/**
 * Where a feature's name goes: on its largest part.
 * @param {Stroke[]} strokes
 * @returns {XY | undefined}
 */
function anchorOf(strokes) {
  if (strokes.length === 0) return undefined;
  const { role, points, box } = strokes.reduce((most, it) => (sizeOf(it.box) > sizeOf(most.box) ? it : most));
  const middle = 2 * Math.floor(points.length / 4);
  return role === 'line' && points.length > 4 ? [points[middle], points[middle + 1]] : centreOf(box);
}

/**
 * How far a point is from some paths, and whether their rings enclose it.
 * @param {XY} point
 * @param {Stroke[]} strokes
 */
function seenFrom([x, y], strokes) {
  let [distance, isInside] = [Infinity, false];
  for (const { role, points } of strokes) {
    for (let n = 0; n < points.length; n += 2) {
      const previous = Math.max(0, n - 2);
      const [ax, ay, bx, by] = [points[previous] - x, points[previous + 1] - y, points[n] - x, points[n + 1] - y];
      const [dx, dy] = [bx - ax, by - ay];
      const share = Math.max(0, Math.min(1, -(ax * dx + ay * dy) / (dx * dx + dy * dy) || 0));
      distance = Math.min(distance, Math.hypot(ax + share * dx, ay + share * dy));
      if (isRing(role) && ay > 0 !== by > 0 && ax - (ay * dx) / dy > 0) isInside = !isInside;
    }
  }
  return { distance, isInside };
}

/** @param {string} role */
function isRing(role) {
  return role === 'outline' || role === 'hole';
}

/**
 * Strokes the paths that are in view. One too small to show its shape is a dot.
 * @param {CanvasRenderingContext2D} pen
 * @param {Projection & { origin: XY }} frame
 * @param {Stroke[]} strokes
 * @param {number} dotPx
 * @param {boolean} isFilled
 */
function trace(pen, { origin: [dx, dy], scale, width, height }, strokes, dotPx, isFilled) {
  /** @type {Path2D | undefined} */
  let area;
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
    const path = new Path2D();
    for (let n = 0; n < points.length; n += 2) path.lineTo(dx + points[n] * scale, dy - points[n + 1] * scale);
    pen.stroke(path);
    if (isFilled && isRing(role)) (area ??= new Path2D()).addPath(path);
  }
  if (!area) return;
  pen.save();
  pen.globalAlpha *= FILLED;
  pen.fill(area, 'evenodd');
  pen.restore();
}
