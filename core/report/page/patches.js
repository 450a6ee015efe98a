// Two versions of a picture, with the patches that changed. Their pixels count downward, and a viewer's scene upward.

const PICTURE_MODES = /** @type {const} */ (['Side by side', 'Swipe', 'Blink']);
const BLINK_MS = 600;
/** A patch is shown with at least so many pixels around it. */
const AROUND_PX = 48;

/** These stay as they are from case to case. @type {(typeof PICTURE_MODES)[number]} */
let pictureMode = 'Side by side';
let showsOutlines = true;
let clips = 0;

/** What is drawn of a picture, or of one zoom level of a set of tiles. */
class Level {
  /**
   * @param {PictureDetail} picture
   * @param {string} layer
   */
  constructor({ plates, patches }, layer) {
    this.plates = plates.filter((plate) => plate.layer === layer);
    this.outlines = patches.flatMap((patch) => (patch.layer === layer ? patch.outlines : []));
    /** A browser draws with 24 bits, and a deep zoom level has more pixels than that. */
    this.origin = layer ? (this.plates[0]?.frame ?? [0, 0]) : [0, 0];
    this.home = padded(enclosing(this.plates.map(({ frame }) => ({ box: this.inScene(frame) }))));
  }

  /**
   * @param {Box} box In pixels.
   * @returns {Box}
   */
  inScene([left, top, right, bottom]) {
    const [x, y] = this.origin;
    return [left - x, y - bottom, right - x, y - top];
  }

  /**
   * @param {Box} box In pixels.
   * @returns {Box}
   */
  around([left, top, right, bottom]) {
    return this.inScene([left - AROUND_PX, top - AROUND_PX, right + AROUND_PX, bottom + AROUND_PX]);
  }

  /** @param {number} side */
  version(side) {
    const images = this.plates
      .filter((plate) => plate.side === side)
      .map(({ frame, url }) => {
        const [left, bottom, right, top] = this.inScene(frame);
        const place = { x: left, y: -top, width: right - left, height: top - bottom };
        return svg('image', { ...place, href: url, preserveAspectRatio: 'none', transform: 'scale(1 -1)' });
      });
    return svg('g', { class: side === 0 ? 'old-picture' : 'new-picture' }, ...images);
  }

  outlined() {
    const [x, y] = this.origin;
    const d = this.outlines.map((ring) => `M${ring.map((corner) => [corner[0] - x, y - corner[1]]).join(' ')}Z`);
    return svg(
      'g',
      { class: 'patches' },
      ...['halo', 'edge'].map((name) => svg('path', { class: name, d: d.join('') })),
    );
  }

  /**
   * @param {string} title
   * @param {Camera} camera
   * @param {SVGElement[]} versions
   * @param {{ annotate?: (projection: Projection) => SVGElement[], isStill?: boolean }} options
   */
  viewer(title, camera, versions, { annotate, isStill } = {}) {
    const shown = svg('g', {}, ...versions);
    return viewer({
      title,
      camera,
      isStill,
      scene: [shown, this.outlined()],
      annotate(projection) {
        shown.classList.toggle('enlarged', projection.scale >= 2);
        return annotate?.(projection) ?? [];
      },
      locate: ([x, y]) => `${Math.floor(x + this.origin[0])}, ${Math.floor(this.origin[1] - y)}`,
    });
  }
}

/**
 * The baseline on the left of a line, and the candidate on its right.
 * @param {Level} level
 * @param {Camera} camera
 */
function swipeView(level, camera) {
  const attributes = {
    id: 'swipe',
    type: 'range',
    min: 0,
    max: 100,
    value: 50,
    'aria-label': 'Where the versions meet',
  };
  const slider = html('input', { ...attributes, input: () => camera.refresh() });
  const windows = [svg('rect'), svg('rect')];
  const versions = windows.map((window, side) => {
    const id = `clip-${++clips}`;
    return svg('g', { 'clip-path': `url(#${id})` }, svg('clipPath', { id }, window), level.version(side));
  });
  /** @type {(projection: Projection) => SVGElement[]} */
  const annotate = ({ centre: [x, y], scale, width, height }) => {
    const [across, up, share] = [width / scale, height / scale, slider.valueAsNumber / 100];
    const rows = { y: y - up / 2, height: up };
    fill(windows[0], { ...rows, x: x - across / 2, width: across * share }, []);
    fill(windows[1], { ...rows, x: x + across * (share - 0.5), width: across * (1 - share) }, []);
    return [svg('path', { class: 'ring', d: `M${width * share} 0V${height}` })];
  };
  return { views: [level.viewer('Baseline | Candidate', camera, versions, { annotate })], control: slider };
}

/**
 * The two versions in turn, in one place.
 * @param {Level} level
 * @param {Camera} camera
 */
function blinkView(level, camera) {
  const view = level.viewer('Baseline', camera, [level.version(0), level.version(1)]);
  view.dataset.shows = 'Baseline';
  const timer = setInterval(() => {
    if (!view.isConnected) return clearInterval(timer);
    view.dataset.shows = view.dataset.shows === 'Baseline' ? 'Candidate' : 'Baseline';
    view.querySelector('figcaption')?.replaceChildren(view.dataset.shows);
  }, BLINK_MS);
  return { views: [view] };
}

/**
 * @param {Level} level
 * @param {Camera} camera
 * @param {number[]} sides
 * @returns {{ views: HTMLElement[], control?: HTMLElement }}
 */
function pictureViews(level, camera, sides) {
  if (sides.length === 2 && pictureMode === 'Swipe') return swipeView(level, camera);
  if (sides.length === 2 && pictureMode === 'Blink') return blinkView(level, camera);
  return { views: sides.map((side) => level.viewer(['Baseline', 'Candidate'][side], camera, [level.version(side)])) };
}

/** @param {PictureDetail} picture */
function sidesOf({ plates }) {
  return [0, 1].filter((side) => plates.some((plate) => plate.side === side));
}

/**
 * @param {Finding[]} findings
 * @param {PictureDetail} picture
 */
function pictureCards(findings, picture) {
  const listed = findings.filter((finding) => finding.box && !finding.explained_by);
  const chosen = listed.find(({ object }) => object === address.get('patch'));
  /** @type {(finding: Finding | undefined) => string} */
  const layerOf = (finding) => picture.patches[finding?.index ?? -1]?.layer ?? picture.plates[0]?.layer ?? '';
  const layer = layerOf(chosen ?? listed[0]);
  const [level, sides] = [new Level(picture, layer), sidesOf(picture)];
  const camera = new Camera(level.home, 'zoom');
  if (chosen?.box && !address.has('zoom')) camera.box = level.around(chosen.box);
  const { views, control } = pictureViews(level, camera, sides);

  /** @type {(finding: Finding | undefined) => unknown} */
  const choose = (finding) => (keepInAddress({ patch: finding?.object ?? null, zoom: null }), render());
  /** @type {(finding: Finding) => HTMLElement} */
  const line = (finding) => {
    const attributes = { id: `show ${finding.object} ${finding.metric}`, 'aria-pressed': String(finding === chosen) };
    const words = [html('b', {}, `${finding.object}: `), finding.severity === 'note' && 'Note: ', finding.message];
    return html(
      'li',
      { class: finding.severity },
      html('button', { ...attributes, click: () => choose(finding) }, ...words),
    );
  };
  /** @type {(word: string, key: string, click: () => void, isPressed?: boolean) => HTMLElement} */
  const button = (word, key, click, isPressed) => {
    const pressed = isPressed === undefined ? undefined : String(isPressed);
    return html(
      'button',
      { id: `picture-${key}`, 'data-key': key, 'aria-pressed': pressed, click },
      word,
      keyHint(key),
    );
  };
  const modes = PICTURE_MODES.map((name, index) =>
    button(name, String(index + 1), () => ((pictureMode = name), render()), name === pictureMode),
  );
  const place = chosen ? listed.indexOf(chosen) : -1;
  const ofPatches = [
    button('Outlines', '4', () => ((showsOutlines = !showsOutlines), render()), showsOutlines),
    button('Previous patch', ',', () => choose(listed.at(Math.max(place, 0) - 1))),
    button('Next patch', '.', () => choose(listed[(place + 1) % listed.length])),
    button('Whole picture', '5', () => choose(undefined)),
  ];
  const bar = html(
    'div',
    { class: 'bar' },
    ...(sides.length === 2 ? modes : []),
    ...(listed.length > 0 ? ofPatches : []),
  );
  const list = listed.length > 0 && paged('patches', html('ul'), listed, 100, line, place);
  const isLeftOut = chosen?.box && !level.plates.some(({ frame }) => overlap(frame, chosen.box ?? frame));
  const pictured = html(
    'div',
    { class: 'pictured' },
    layer && html('p', { class: 'quiet' }, `The tiles around the largest patches, at ${layer}.`),
    isLeftOut && html('p', { class: 'quiet' }, 'Those of this patch are not in the report.'),
    html('div', { class: 'views' }, ...views),
    control,
  );
  const words = list && html('div', { id: 'patch-list', class: 'words scrolls' }, list);
  const classes = `card subject picture${showsOutlines ? '' : ' plain'}`;
  return [html('article', { class: classes }, bar, words, pictured), ...findings.map(colourTable)];
}

/**
 * @param {Box} box
 * @param {Box} other
 */
function overlap(box, other) {
  return box[0] < other[2] && other[0] < box[2] && box[1] < other[3] && other[1] < box[3];
}

/**
 * A restyle's old and new colours.
 * @param {Finding} finding
 */
function colourTable({ field, old, new: fresh }) {
  if (field !== 'colours' || !Array.isArray(old) || !Array.isArray(fresh)) return false;
  /** @type {(colour: string) => HTMLElement} */
  const cell = (colour) => {
    const swatch = svg(
      'svg',
      { class: 'swatch', 'aria-hidden': 'true' },
      svg('rect', { width: 40, height: 20, fill: colour }),
    );
    return html('td', {}, swatch, colour);
  };
  const head = html('tr', {}, html('th', {}, 'Baseline'), html('th', {}, 'Candidate'));
  const rows = old.map((colour, row) => html('tr', {}, cell(colour), cell(fresh[row])));
  return html(
    'section',
    { class: 'card' },
    html('h2', {}, 'New colours'),
    html('table', { class: 'colours' }, head, ...rows),
  );
}

/**
 * Both versions of the first patch from close by, or of the whole.
 * @param {Finding[]} findings
 * @param {PictureDetail} picture
 */
function pictureThumbnails(findings, picture) {
  const first = findings.find(({ box }) => box);
  const level = new Level(picture, picture.patches[first?.index ?? -1]?.layer ?? picture.plates[0]?.layer ?? '');
  const camera = new Camera(first?.box ? level.around(first.box) : level.home);
  return sidesOf(picture).map((side) =>
    level.viewer(['Baseline', 'Candidate'][side], camera, [level.version(side)], { isStill: true }),
  );
}
