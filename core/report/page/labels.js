// Places the labels of a picture in view and clear of each other. One that has no room is left out, since the list
// beside the picture says it too.

const LINE_PX = 18;
/** The height of the caption that lies over a picture. */
const CAPTION_PX = 30;
/** The least room between two labels, so that they are not read as one. */
const APART_PX = 6;
/** Of the corner in which a viewer has its buttons. */
const TOOLS_PX = [108, 36];

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));
ruler.font = '700 13px system-ui, sans-serif';

class Labels {
  /** @param {Projection} projection */
  constructor({ width, height }) {
    this.width = width;
    this.height = height;
    /** Centre, half width and half height of each. @type {number[][]} */
    this.taken = [[width, height, ...TOOLS_PX]];
  }

  /** @param {XY} point */
  isInView([x, y]) {
    return x >= 0 && y >= 0 && x <= this.width && y <= this.height;
  }

  /**
   * A label away from a place, with a line to it. It takes several lines where the picture is too narrow for one.
   * @param {string} text
   * @param {XY} place
   * @param {XY} outward
   */
  beside(text, place, outward) {
    const lines = wrapped(text, this.width - 24);
    const widest = Math.max(...lines.map((line) => ruler.measureText(line).width));
    const half = /** @type {XY} */ ([widest / 2 + 8, (lines.length * LINE_PX) / 2 + 3]);
    const turns = [0, 0.6, -0.6, 1.3, -1.3, Math.PI, 2.2, -2.2].map(
      (turn) => Math.atan2(outward[1], outward[0]) + turn,
    );
    const tries = [32, 60, 90, 120, 150].flatMap((gap) =>
      turns.map((angle) => [
        place[0] + Math.cos(angle) * (gap + half[0]),
        place[1] + Math.sin(angle) * (gap + half[1]),
      ]),
    );
    const centre = this.take(tries, half);
    if (!centre) return [];
    const [[x, y], [dx, dy]] = [centre, direction(place, centre)];
    const top = y - ((lines.length - 1) * LINE_PX) / 2;
    return [
      svg('path', { class: 'leader', d: `M${place[0] + 14 * dx} ${place[1] + 14 * dy}L${x} ${y}` }),
      svg('rect', { class: 'tag', x: x - half[0], y: y - half[1], width: 2 * half[0], height: 2 * half[1], rx: 5 }),
      ...lines.map((line, number) => svg('text', { class: 'on-tag', x, y: top + number * LINE_PX }, line)),
    ];
  }

  /**
   * A label that runs along a line, on its inner side if there is room, and else stands beside it.
   * @param {string} text
   * @param {XY} place
   * @param {XY} heading
   * @param {XY} outward
   */
  along(text, place, [dx, dy], outward) {
    const side = dx * outward[1] - dy * outward[0] > 0 ? -1 : 1;
    const [length, across, down] = [ruler.measureText(text).width / 2, Math.abs(dx), Math.abs(dy)];
    const half = /** @type {XY} */ ([across * length + (down * LINE_PX) / 2, down * length + (across * LINE_PX) / 2]);
    const tries = [13, -13, 38, -38].map((gap) => [place[0] - dy * side * gap, place[1] + dx * side * gap]);
    const centre = this.take(tries, half);
    if (!centre) return this.beside(text, place, outward);
    const degrees = (Math.atan(dy / dx) * 180) / Math.PI;
    const transform = `translate(${centre[0]} ${centre[1]}) rotate(${degrees > 85 ? -90 : degrees})`;
    return [svg('text', { class: 'along', transform }, text)];
  }

  /**
   * A name on a place, or just above or below it.
   * @param {string} name
   * @param {XY} place
   */
  on(name, [x, y]) {
    const tries = [0, 1, -1].map((line) => [x, y + line * (LINE_PX + APART_PX)]);
    const centre = this.isInView([x, y]) && this.take(tries, [ruler.measureText(name).width / 2, LINE_PX / 2 - 1]);
    return centre ? [svg('text', { class: 'name', x: centre[0], y: centre[1] }, name)] : [];
  }

  /**
   * The first of some centres at which a label is free: as it is, or else drawn into view.
   * @param {number[][]} tries
   * @param {XY} half
   */
  take(tries, [halfWidth, halfHeight]) {
    /** @type {(centre: number[]) => XY} */
    const inView = ([x, y]) => [
      Math.max(halfWidth, Math.min(this.width - halfWidth, x)),
      Math.max(CAPTION_PX + halfHeight, Math.min(this.height - halfHeight, y)),
    ];
    /** @type {(centre: XY) => boolean} */
    const isFree = ([x, y]) =>
      this.taken.every(
        ([otherX, otherY, across, down]) =>
          Math.max(Math.abs(otherX - x) - across - halfWidth, Math.abs(otherY - y) - down - halfHeight) > APART_PX,
      );
    const centres = tries.map(inView);
    const unmoved = centres.filter((centre, place) => String(centre) === String(tries[place]));
    const centre = unmoved.find(isFree) ?? centres.find(isFree);
    if (centre) this.taken.push([...centre, halfWidth, halfHeight]);
    return centre;
  }
}

/**
 * Breaks a label between its words.
 * @param {string} text
 * @param {number} widthPx
 */
function wrapped(text, widthPx) {
  const [first, ...words] = text.split(' ');
  const lines = [first];
  for (const word of words) {
    if (ruler.measureText(`${lines.at(-1)} ${word}`).width > widthPx) lines.push(word);
    else lines[lines.length - 1] += ` ${word}`;
  }
  return lines;
}
