// A window onto a scene, to pan and zoom. Scenes have y upward.

const ZOOM_STEP = 1.5;
const PAN_STEP_PX = 60;

/** What some viewers look at. Those that share a camera move together. */
class Camera {
  /** @param {Box} home */
  constructor(home) {
    this.home = home;
    this.box = home;
    /** @type {(() => void)[]} */
    this.viewers = [];
  }

  /** @param {Box} box */
  show(box) {
    this.box = box;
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
 * @param {object} view
 * @param {string} view.title
 * @param {Camera} view.camera
 * @param {SVGElement[]} view.scene Drawn in the scene's coordinates.
 * @param {(projection: Projection) => SVGElement[]} view.annotate Drawn in pixels, anew for each view.
 * @param {(pen: CanvasRenderingContext2D, projection: Projection) => void} [view.paint] Painted underneath, anew for
 *   each view: for what is too much for SVG.
 * @param {(point: XY) => unknown} [view.pick] Is told of a click, in the scene's coordinates.
 * @param {boolean} [view.isStill] A picture only, as on a group's card.
 */
function viewer({ title, camera, scene, annotate, paint, pick, isStill }) {
  const world = svg('g', { class: 'world' }, ...scene);
  const notes = svg('g', { class: 'notes' });
  const canvas = svg('svg', { role: 'img', 'aria-label': title, tabindex: isStill ? undefined : 0 }, world, notes);
  const backdrop = paint && html('canvas');
  let scale = 1;

  function redraw() {
    const { width, height } = canvas.getBoundingClientRect();
    if (width === 0) return;
    const [left, bottom, right, top] = camera.box;
    const margin = isStill ? 44 : 96;
    scale = Math.min((width - margin) / (right - left || 1), (height - margin) / (top - bottom || 1));
    const [x, y] = centreOf(camera.box);
    const [dx, dy] = [width / 2 - x * scale, height / 2 + y * scale];
    world.setAttribute('transform', `matrix(${scale} 0 0 ${-scale} ${dx} ${dy})`);
    /** @type {Projection} */
    const projection = { at: (point) => [dx + point[0] * scale, dy - point[1] * scale], width, height };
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

  steer(canvas, camera, () => scale, pick);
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
  return html('figure', { class: 'viewer' }, backdrop, canvas, html('figcaption', {}, title), tools);
}

/**
 * Lets the pointer and the keyboard move a camera.
 * @param {SVGSVGElement} canvas
 * @param {Camera} camera
 * @param {() => number} scale Pixels to a unit of the scene.
 * @param {(point: XY) => unknown} [pick]
 */
function steer(canvas, camera, scale, pick) {
  /** @type {(right: number, down: number) => void} */
  const drag = (right, down) => camera.pan([-right / scale(), down / scale()]);
  /** @type {Record<string, () => void>} */
  const keys = {
    '+': () => camera.zoom(ZOOM_STEP),
    '=': () => camera.zoom(ZOOM_STEP),
    '-': () => camera.zoom(1 / ZOOM_STEP),
    0: () => camera.show(camera.home),
    ArrowLeft: () => drag(PAN_STEP_PX, 0),
    ArrowRight: () => drag(-PAN_STEP_PX, 0),
    ArrowUp: () => drag(0, PAN_STEP_PX),
    ArrowDown: () => drag(0, -PAN_STEP_PX),
  };
  canvas.addEventListener('keydown', (event) => {
    if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  /** @type {(event: MouseEvent) => XY} */
  const under = (event) => {
    const frame = canvas.getBoundingClientRect();
    const [x, y] = centreOf(camera.box);
    const [right, down] = [event.clientX - frame.x - frame.width / 2, event.clientY - frame.y - frame.height / 2];
    return [x + right / scale(), y - down / scale()];
  };
  let pressedOn = camera.box;
  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressedOn = camera.box;
  });
  canvas.addEventListener('click', (event) => pressedOn === camera.box && pick?.(under(event)));
  canvas.addEventListener('pointermove', (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) drag(event.movementX, event.movementY);
  });
  canvas.addEventListener('wheel', (event) => {
    // The wheel scrolls the page until the picture is clicked.
    if (document.activeElement !== canvas && !event.ctrlKey) return;
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY / 400), under(event));
  });
}
