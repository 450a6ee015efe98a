// A case that is a map: its changes on the map and in a table, over the one that is chosen.

/** With more changes than this in view, rings around them would hide the map. */
const MOST_RINGS = 60;
/** The filter for the exceptions among very many changes, whatever their kinds. */
const STANDING_OUT = 'standing out';

/** @param {MapDetail} map */
function mapCards(map) {
  const atlas = Atlas.of(map);
  const camera = new Camera(atlas.box, 'zoom');
  const [table, close, key] = [html('div', { id: 'feature-list', class: 'scrolls' }), html('div'), html('div')];
  const absent = noticeIfAbsent(
    'feature',
    atlas.changes.map(({ id }) => id),
  );
  let chosen = atlas.changes.find(({ id }) => id === address.get('feature')) ?? atlas.changes.at(0);
  let [shown, isShown] = [atlas.changes, new Set(atlas.changes)];

  /** @type {(mapped: Mapped, flies: boolean) => void} */
  function choose(mapped, flies) {
    chosen = mapped;
    keepInAddress({ feature: mapped.id, near: null });
    showChosen();
    showList();
    const around = padded(mapped.box, 3);
    if (flies && mapped.anchor) camera.show(sizeOf(around) < sizeOf(camera.home) ? around : camera.home);
    else camera.refresh();
  }

  function showChosen() {
    if (chosen)
      refill(
        close,
        featureCard(withItsParts(chosen, atlas.changes), map.isCompared, (it) => choose(it, true)),
      );
  }

  function showList() {
    /** @type {(mapped: Mapped) => HTMLElement} */
    const row = (mapped) => changeRow(atlas, mapped, mapped === chosen, () => choose(mapped, true));
    const list = paged('features', tableBody('cases features'), shown, 100, row, chosen && shown.indexOf(chosen));
    const { scrollTop } = table;
    refill(table, shown.length > 0 ? list : html('p', {}, 'No change matches.'));
    table.scrollTop = scrollTop;
    revealRow(table);
  }

  function narrowMap() {
    shown = matchingChanges(atlas.changes);
    isShown = new Set(shown);
    key.replaceChildren(mapLegend(atlas, map.isCompared, shown.length < atlas.changes.length));
    showList();
    camera.refresh();
  }

  const picture = viewer({
    title: 'Map',
    camera,
    scene: [],
    paint: (pen, projection) => atlas.paint(pen, projection, (mapped) => isShown.has(mapped)),
    annotate: (projection) => [...rings(shown, chosen, projection), ...atlas.flat.scaleBar(projection)],
    locate: (point, scale) => atlas.flat.locate(point, scale),
    pick(point, scale) {
      const picked = atlas.pick(shown, point, scale);
      if (picked) choose(picked, false);
    },
  });
  narrowMap();
  showChosen();
  // A link's feature may be far down the table, which has no size until it is on the page.
  requestAnimationFrame(() => table.scrollTop === 0 && revealRow(table));
  const side = map.changes.length > 0 && html('div', { class: 'listing' }, ...mapFilters(atlas, narrowMap), table);
  return [
    absent,
    html('div', { id: 'map', class: 'card' }, html('div', { class: 'views map' }, picture, side), key),
    close,
  ];
}

/**
 * Scrolls a table to its chosen row, and leaves the page where it is.
 * @param {HTMLElement} table
 */
function revealRow(table) {
  const [row, frame] = [
    table.querySelector('[aria-current=true]')?.getBoundingClientRect(),
    table.getBoundingClientRect(),
  ];
  if (row && (row.top < frame.top || row.bottom > frame.bottom))
    table.scrollTop += row.top - frame.top - frame.height / 3;
}

/** @param {Mapped[]} changes */
function matchingChanges(changes) {
  const [kind, layer, search] = ['kind', 'layer', 'find'].map((part) => address.get(part));
  /** @type {(change: MapChange) => Searched} */
  const searchedOf = ({ name, kinds, findings, attributes }) => ({
    names: namesOf(name),
    text: plain([name, kinds, attributes, findings.map(({ message, values }) => [message, values])].flat(3).join(' ')),
  });
  return found(changes, search ?? '', (mapped) => (mapped.searched ??= searchedOf(mapped.change))).filter(
    ({ change }) => (!kind || isOfKind(change, kind)) && (!layer || change.layer === layer),
  );
}

/**
 * @param {MapChange} change
 * @param {string} kind
 */
function isOfKind({ kinds, standsOut }, kind) {
  return kind === STANDING_OUT ? standsOut : kinds.includes(kind);
}

/**
 * @param {Atlas} atlas
 * @param {() => void} narrowed Is called once the address has the new filter.
 */
function mapFilters(atlas, narrowed) {
  /** @param {Record<string, string>} parts */
  function set(parts) {
    keepInAddress(parts);
    chips.forEach((chip, place) => (chip.ariaPressed = String(kinds[place] === address.get('kind'))));
    narrowed();
  }
  const kinds = atlas.changes.some(({ change }) => change.standsOut) ? [STANDING_OUT, ...atlas.kinds] : atlas.kinds;
  const chips = kinds.map((kind) => {
    const count = atlas.changes.filter(({ change }) => isOfKind(change, kind)).length;
    const click = () => set({ kind: kind === address.get('kind') ? '' : kind });
    const attributes = { class: 'chip', 'aria-pressed': String(kind === address.get('kind')), click };
    return html(
      'button',
      attributes,
      kind !== STANDING_OUT && swatch(atlas.colourOf(kind)),
      `${figure(count)} ${kind}`,
    );
  });
  const names = [...new Set(atlas.changes.flatMap(({ change }) => change.layer ?? []))].sort();
  const options = ['', ...names].map((value) =>
    html('option', { value, selected: value === address.get('layer') }, value || 'All layers'),
  );
  const layers = html(
    'select',
    { id: 'layer', 'aria-label': 'Layer', change: () => set({ layer: layers.value }) },
    ...options,
  );
  const input = () => set({ find: search.value });
  const search = html('input', {
    id: 'features',
    type: 'search',
    value: address.get('find') ?? '',
    'data-key': '/',
    input,
  });
  search.placeholder = search.ariaLabel = 'Search features';
  return [
    html('div', { class: 'bar kinds' }, ...chips),
    html('div', { class: 'bar' }, names.length > 0 && layers, search),
  ];
}

/** @param {string} fill */
function swatch(fill) {
  return svg(
    'svg',
    { class: 'swatch', viewBox: '0 0 2 2', 'aria-hidden': 'true' },
    svg('circle', { cx: 1, cy: 1, r: 1, fill }),
  );
}

/**
 * @param {Atlas} atlas
 * @param {boolean} isCompared
 * @param {boolean} isNarrowed
 */
function mapLegend({ others, changes }, isCompared, isNarrowed) {
  /** @type {(word: string, classes: string) => HTMLElement} */
  const entry = (word, classes) => legendEntry(word, svg('path', { class: `on-map ${classes}`, d: 'M0 6H30' }));
  return html(
    'div',
    { class: 'legend' },
    others.length > 0 && entry(isCompared ? 'unchanged' : 'without findings', 'other'),
    changes.some(({ before }) => before.length > 0) && entry('baseline, in the colour of its kind', 'was'),
    changes.some(({ after }) => after.length > 0) && entry('candidate', ''),
    isNarrowed && entry('changed, but filtered out', 'faded'),
  );
}

/**
 * @param {Atlas} atlas
 * @param {Mapped} mapped
 * @param {boolean} isChosen
 * @param {() => void} click
 */
function changeRow(atlas, { change: { name, kinds, findings, standsOut } }, isChosen, click) {
  const said = findings.map((finding) => `${finding.severity === 'note' ? 'note: ' : ''}${wordsOf(finding).full}`);
  /** The card under the map has all of it. @type {(...content: Child[]) => HTMLElement} */
  const brief = (...content) => html('td', {}, html('div', { class: 'brief' }, ...content));
  return html(
    'tr',
    { 'aria-current': String(isChosen), click },
    brief(swatch(atlas.colourOf(kinds[0])), kinds.join(', ')),
    html('th', { scope: 'row' }, html('button', {}, name)),
    brief(standsOut && html('b', {}, 'Stands out: '), said.join('; ')),
  );
}

/**
 * Circles the changes that are too small to catch the eye, and names the chosen one.
 * @param {Mapped[]} changes
 * @param {Mapped | undefined} chosen
 * @param {Projection} projection
 */
function rings(changes, chosen, projection) {
  const labels = new Labels(projection);
  /** @type {(mapped: Mapped | undefined) => XY[]} */
  const placeInView = (mapped) =>
    (mapped?.anchor ? [projection.at(mapped.anchor)] : []).filter((it) => labels.isInView(it));
  const small = changes.filter(({ box }) => sizeOf(box) * projection.scale < 16).flatMap(placeInView);
  const circles = (small.length > MOST_RINGS ? [] : small).map(([cx, cy]) =>
    svg('circle', { class: 'ring', cx, cy, r: 12 }),
  );
  return [
    ...circles,
    ...placeInView(chosen).flatMap((place) => labels.beside(chosen?.change.name ?? '', place, [1, -1])),
  ];
}

/** @param {MapDetail} map */
function mapThumbnail(map) {
  const atlas = Atlas.of(map);
  return viewer({
    title: 'Map of the changes',
    camera: new Camera(atlas.box),
    scene: [],
    paint: (pen, projection) => atlas.paint(pen, projection, () => true),
    annotate: (projection) => rings(atlas.changes, undefined, projection),
    isStill: true,
  });
}
