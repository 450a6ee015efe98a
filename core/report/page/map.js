// A case that is a map: its changes on the map and in a table, and the chosen feature before and after.

/** With more changes than this in view, rings around them would hide the map. */
const MOST_RINGS = 60;

/** @param {MapDetail} map */
function mapCards(map) {
  const atlas = Atlas.of(map);
  const camera = new Camera(atlas.box);
  const [table, close] = [html('div', { class: 'scrolls' }), html('div')];
  let [shown, kind, chosen] = [atlas.changes, '', atlas.changes.at(0)];

  /** @type {(mapped: Mapped, flies: boolean) => void} */
  function choose(mapped, flies) {
    chosen = mapped;
    for (const row of table.querySelectorAll('tr')) row.ariaCurrent = String(shown[row.sectionRowIndex] === mapped);
    close.replaceChildren(featureCard(mapped.change));
    camera.show(flies && mapped.box[0] <= mapped.box[2] ? padded(mapped.box, 5) : camera.box);
  }

  function list() {
    const words = search.value.toLowerCase().split(/\s+/);
    /** @type {(change: MapChange) => string} */
    const text = ({ name, findings }) => `${name} ${findings.map((it) => it.message).join(' ')}`.toLowerCase();
    shown = atlas.changes.filter(
      ({ change }) =>
        (!kind || change.kinds.includes(kind)) && words.every((word) => !word || text(change).includes(word)),
    );
    const body = html('tbody');
    const more = paged(body, shown, 100, (mapped) =>
      changeRow(mapped.change, mapped === chosen, () => choose(mapped, true)),
    );
    table.replaceChildren(html('table', { class: 'cases features' }, body), more);
    for (const [own, chip] of chips) chip.ariaPressed = String(own === kind);
    camera.show(camera.box);
  }

  const search = html('input', { id: 'features', type: 'search', 'data-key': '/', input: list });
  search.placeholder = search.ariaLabel = 'Search features';
  const kinds = Map.groupBy(
    map.changes.flatMap((change) => change.kinds),
    (it) => it,
  );
  const chips = new Map(
    [...kinds].map(([own, all]) => {
      const click = () => ((kind = kind === own ? '' : own), list());
      return [own, html('button', { class: 'chip', click }, `${figure(all.length)} ${own}`)];
    }),
  );
  const picture = viewer({
    title: 'Unchanged in grey, baseline dashed, candidate solid',
    camera,
    scene: [],
    paint: (pen, projection) => atlas.paint(pen, projection, shown),
    annotate: (projection) => rings(shown, chosen, projection),
    pick: (point) => shown.length > 0 && choose(nearest(shown, point), false),
  });
  list();
  if (chosen) choose(chosen, false);
  const side = html('div', { class: 'listing' }, html('div', { class: 'bar' }, ...chips.values(), search), table);
  return [html('div', { class: 'card views map' }, picture, map.changes.length > 0 && side), close];
}

/**
 * @param {MapChange} change
 * @param {boolean} isChosen
 * @param {() => void} click
 */
function changeRow({ name, kinds, findings }, isChosen, click) {
  return html(
    'tr',
    { 'aria-current': String(isChosen), click },
    html('td', {}, kinds.join(', ')),
    html('th', { scope: 'row' }, html('button', {}, name)),
    html('td', {}, findings.map((finding) => wordsOf(finding).full).join('; ')),
  );
}

/**
 * The change whose box is nearest to a point; of several around it, the smallest.
 * @param {Mapped[]} changes
 * @param {XY} point
 */
function nearest(changes, [x, y]) {
  /** @type {(mapped: Mapped) => number} */
  const away = ({ box }) =>
    Math.hypot(Math.max(box[0] - x, x - box[2], 0), Math.max(box[1] - y, y - box[3], 0)) + sizeOf(box) / 1e3;
  return changes.reduce((best, mapped) => (away(mapped) < away(best) ? mapped : best));
}

/**
 * Circles the changes that are too small to catch the eye, and names the chosen one.
 * @param {Mapped[]} changes
 * @param {Mapped | undefined} chosen
 * @param {Projection} projection
 */
function rings(changes, chosen, projection) {
  const labels = new Labels(projection);
  /** @type {(mapped: Mapped) => XY} */
  const place = ({ box }) => projection.at(centreOf(box));
  const scale = projection.at([1, 0])[0] - projection.at([0, 0])[0];
  const small = changes.filter((it) => sizeOf(it.box) * scale < 16 && labels.isInView(place(it)));
  const circled = small.length > MOST_RINGS ? [] : small.map(place);
  const name =
    chosen && labels.isInView(place(chosen)) ? labels.beside(chosen.change.name, place(chosen), [1, -1]) : [];
  return [...circled.map(([cx, cy]) => svg('circle', { class: 'ring', cx, cy, r: 12 })), ...name];
}

/**
 * A feature in metres from its own first vertex, so that its shape is true wherever it lies on the map.
 * @param {MapChange} change
 * @returns {Subject}
 */
function featureSubject(change) {
  /** @type {Flat | undefined} */
  let flat;
  /** @type {(text: string | null) => Figure | undefined} */
  const figureOf = (text) => {
    /** @type {Figure['paths']} */
    const paths = [];
    unpack(text ?? '', 1e7, (role, points) => paths.push({ role, points: (flat ??= new Flat(points)).of(points) }));
    return paths.length > 0 ? { name: change.name, paths } : undefined;
  };
  const [before, after] = [change.before, hasNewGeometry(change) ? change.after : change.before].map(figureOf);
  const findings = change.findings.map(({ spot, ...said }) => {
    const flattened = spot && flat && { from: flat.of(spot.from.slice(0, 2)), to: flat.of(spot.to.slice(0, 2)) };
    return { ...said, metric: '', object: change.name, limit: 0, spot: flattened };
  });
  return { name: change.name, before, after, findings };
}

/** @param {MapChange} change */
function featureCard(change) {
  const subject = featureSubject(change);
  const { name, before, after, findings } = subject;
  const camera = new Camera(padded(boundsOf([before, after])));
  /** @type {(title: string, scene: SVGElement[], isAnnotated: boolean) => HTMLElement} */
  const view = (title, scene, isAnnotated) =>
    viewer({ title, camera, scene, annotate: (it) => (isAnnotated ? annotations(subject, it) : []) });
  const views = [
    view(before ? 'Before' : 'Before: nothing', [drawn(before, 'candidate changed')], false),
    view(after ? 'After' : 'After: nothing', [drawn(after, 'candidate changed')], false),
    before && after && hasNewGeometry(change) && view('Both', overlay(subject), true),
  ];
  const lines = findings.map(({ severity, message }) => html('li', { class: severity }, message));
  const words = html('div', { class: 'words' }, html('h2', {}, name), html('ul', {}, ...lines));
  return html('article', { class: 'card subject feature' }, words, html('div', { class: 'views' }, ...views));
}

/** @param {MapDetail} map */
function mapThumbnail(map) {
  const atlas = Atlas.of(map);
  return viewer({
    title: 'Map of the changes',
    camera: new Camera(atlas.box),
    scene: [],
    paint: (pen, projection) => atlas.paint(pen, projection, atlas.changes),
    annotate: (projection) => rings(atlas.changes, undefined, projection),
    isStill: true,
  });
}
