// A window onto a scene, to pan and zoom. Scenes have y upward.

/** What some viewers look at. Those that share a camera move together. */
class Camera {
  /**
   * @param {Box} home
   * @param {string} [part] The part of the address that says where it looks.
   * @param {Record<string, string>} [context] What else the address must then say.
   */
  constructor(home, part, context = {}) {
    const [left = 0, bottom = 0, right = 0, top = 0] = (part && numbersInAddress(part, 4)) || [];
    this.home = home;
    /** @type {Box} */
    this.box = left < right || bottom < top ? [left, bottom, right, top] : home;
    this.part = part;
    this.context = context;
    /** @type {(() => void)[]} */
    this.viewers = [];
  }

  /** @param {Box} box */
  show(box) {
    this.box = box;
    this.refresh();
    const digits = Math.max(0, Math.min(20, Math.ceil(5 - Math.log10(sizeOf(box)))));
    const edges = box === this.home ? null : box.map((edge) => Number(edge.toFixed(digits))).join('_');
    if (this.part) keepInAddress({ ...this.context, [this.part]: edges });
  }

  refresh() {
    for (const redraw of this.viewers) redraw();
  }

  /**
   * @param {number} factor
   * @param {XY} fixed The point that stays where it is.
   */
  zoom(factor, fixed = centreOf(this.box)) {
    const [x, y] = fixed;
    const [left, bottom, right, top] = this.box;
    const share = sizeOf(this.box) / factor / sizeOf(this.home);
    if (share < 1e-7 || share > 50) return;
    this.show([x + (left - x) / factor, y + (bottom - y) / factor, x + (right - x) / factor, y + (top - y) / factor]);
  }

  /** @param {XY} shift */
  pan([x, y]) {
    const [left, bottom, right, top] = this.box;
    this.show([left + x, bottom + y, right + x, top + y]);
  }
}

/**
 * @param {object} view
 * @param {string} view.title
 * @param {Camera} view.camera
 * @param {SVGElement[]} view.scene Drawn in the scene's coordinates.
 * @param {(projection: Projection) => SVGElement[]} view.annotate Drawn in pixels, anew for each view.
 * @param {(pen: CanvasRenderingContext2D, projection: Projection) => void} [view.paint] Painted underneath, anew for
 *   each view: for what is too much for SVG.
 * @param {(point: XY, scale: number) => unknown} [view.pick] Is told of a click, in the scene's coordinates.
 * @param {(point: XY, scale: number) => string} [view.locate] Names the place under the pointer, or in the middle.
 * @param {boolean} [view.isStill] A picture only, as on a group's card.
 */
function viewer({ title, camera, scene, annotate, paint, pick, locate, isStill }) {
  const world = svg('g', { class: 'world' }, ...scene);
  const notes = svg('g', { class: 'notes' });
  const canvas = svg('svg', { role: 'img', 'aria-label': title, tabindex: isStill ? undefined : 0 }, world, notes);
  const backdrop = paint && html('canvas');
  const place = locate && html('span', { class: 'place' });
  let scale = 1;
  /** @type {(point: XY) => unknown} */
  const hover = (point) => place?.replaceChildren(locate?.(point, scale) ?? '');

  function redraw() {
    const { width, height } = canvas.getBoundingClientRect();
    if (width === 0) return;
    const [left, bottom, right, top] = camera.box;
    const margin = Math.min(isStill ? 44 : 96, Math.min(width, height) / 4);
    scale = Math.min((width - margin) / (right - left || 1), (height - margin) / (top - bottom || 1));
    const [x, y] = centreOf(camera.box);
    const [dx, dy] = [width / 2 - x * scale, height / 2 + y * scale];
    world.setAttribute('transform', `matrix(${scale} 0 0 ${-scale} ${dx} ${dy})`);
    /** @type {Projection} */
    const projection = {
      at: (point) => [dx + point[0] * scale, dy - point[1] * scale],
      centre: [x, y],
      scale,
      width,
      height,
    };
    hover([x, y]);
    notes.replaceChildren(...annotate(projection));
    const pen = backdrop?.getContext('2d');
    if (!pen) return;
    [pen.canvas.width, pen.canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    paint?.(pen, projection);
  }
  camera.viewers.push(redraw);
  new ResizeObserver(redraw).observe(canvas);
  if (isStill) return html('figure', { class: 'viewer still' }, backdrop, canvas);

  steer(canvas, camera, () => scale, { pick, hover });
  /** @type {(label: string, sign: string, click: () => void) => HTMLElement} */
  const button = (label, sign, click) =>
    html('button', { 'aria-label': label, title: label, tabindex: -1, click }, sign);
  const tools = html(
    'div',
    { class: 'tools' },
    button('Zoom in (+)', '+', () => camera.zoom(ZOOM_STEP)),
    button('Zoom out (−)', '−', () => camera.zoom(1 / ZOOM_STEP)),
    button('Reset the view (0)', '⤢', () => camera.show(camera.home)),
  );
  return html('figure', { class: 'viewer' }, backdrop, canvas, html('figcaption', {}, title), place, tools);
}
