// Lets the mouse, the fingers and the keyboard move a camera.

const ZOOM_STEP = 1.5;
const PAN_STEP_PX = 60;
/** A hand that moves less than this between press and release has clicked. */
const TREMOR_PX = 5;

/**
 * @param {SVGSVGElement} canvas
 * @param {Camera} camera
 * @param {() => number} scale Pixels to a unit of the scene.
 * @param {object} listeners Each is told of a point in the scene's coordinates.
 * @param {(point: XY, scale: number) => unknown} [listeners.pick]
 * @param {(point: XY) => unknown} listeners.hover
 */
function steer(canvas, camera, scale, { pick, hover }) {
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
  /** @type {(place: XY) => XY} */
  const under = ([across, down]) => {
    const [frame, [x, y]] = [canvas.getBoundingClientRect(), centreOf(camera.box)];
    return [x + (across - frame.x - frame.width / 2) / scale(), y - (down - frame.y - frame.height / 2) / scale()];
  };
  /** @type {(event: MouseEvent) => XY} */
  const placeOf = (event) => [event.clientX, event.clientY];

  /** Where each pointer is that is down. @type {Map<number, XY>} */
  const pointers = new Map();
  let hasMoved = false;
  /** The middle of the pointers, and how far they are apart. */
  function grip() {
    const [a, b = a] = pointers.values();
    return { middle: centreOf([...a, ...b]), spread: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  }
  canvas.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    hasMoved = pointers.size > 1;
  });
  canvas.addEventListener('pointermove', (event) => {
    const [from, to] = [pointers.get(event.pointerId), placeOf(event)];
    if (!from) return hover(under(to));
    const [right, down] = [Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])];
    // One finger that goes up or down is about to scroll the page.
    hasMoved ||= event.pointerType === 'touch' ? right > Math.max(down, TREMOR_PX) : right + down > TREMOR_PX;
    if (!hasMoved) return;
    const before = grip();
    pointers.set(event.pointerId, to);
    const { middle, spread } = grip();
    drag(middle[0] - before.middle[0], middle[1] - before.middle[1]);
    if (spread > 0 && before.spread > 0) camera.zoom(spread / before.spread, under(middle));
  });
  canvas.addEventListener('pointerup', (event) => pointers.delete(event.pointerId));
  canvas.addEventListener('pointercancel', (event) => pointers.delete(event.pointerId));
  // Two fingers never scroll.
  canvas.addEventListener(
    'touchmove',
    (event) => event.touches.length > 1 && event.cancelable && event.preventDefault(),
    { passive: false },
  );
  canvas.addEventListener('click', (event) => {
    if (hasMoved) return;
    pick?.(under(placeOf(event)), scale());
    hover(under(placeOf(event)));
  });
  canvas.addEventListener('wheel', (event) => {
    // The wheel scrolls the page until the picture is clicked.
    if (document.activeElement !== canvas && !event.ctrlKey) return;
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY / 400), under(placeOf(event)));
  });
}
