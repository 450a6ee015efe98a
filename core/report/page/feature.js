// The change that is chosen on a map: its values in full, and its shape before and after.

/**
 * A change with the others of its split or merge: the whole, and every part.
 * @param {Mapped} chosen
 * @param {Mapped[]} changes
 */
function withItsParts(chosen, changes) {
  /** @type {(mapped: Mapped) => Mapped[]} */
  const membersOf = ({ change: { members = [] } }) => members.map((place) => changes[place]);
  const direct = membersOf(chosen);
  return [...new Set([chosen, ...direct, ...direct.flatMap(membersOf)])];
}

/**
 * Some features in metres from a vertex of their own, so that their shapes are true wherever they lie on the map.
 * @param {MapChange[]} changes The findings are those of the first.
 */
function laidFlat(changes) {
  const sides = [
    changes.map(({ name, before }) => ({ name, paths: unpack(before) })),
    changes.map(({ name, newName, before, after, stays }) => ({
      name: newName ?? name,
      paths: unpack(stays ? before : after),
    })),
  ].map((figures) => figures.filter(({ paths }) => paths.length > 0));
  const strokes = sides.flat().flatMap(({ paths }) => paths);
  const [middle, [longitude = 0, latitude = 0]] = [middleLongitude(strokes), strokes[0]?.points ?? []];
  const flat = new Flat([nearLongitude(longitude, middle), latitude]);
  flat.lay(strokes, middle);

  const { name } = changes[0];
  /** @type {(place: number[]) => number[]} */
  const flattened = ([x, y]) => flat.of([nearLongitude(x, middle), y], 0);
  const findings = changes[0].findings.map(({ spot, ...said }) => {
    return {
      ...said,
      metric: '',
      object: name,
      limit: 0,
      spot: spot && { from: flattened(spot.from), to: flattened(spot.to) },
    };
  });
  const [before, after] = sides.map((own) =>
    own.length > 0 ? { name, paths: own.flatMap((it) => it.paths) } : undefined,
  );
  return { flat, sides, subject: { id: name, name, before, after, findings } };
}

/**
 * @param {Mapped[]} family The chosen change, and then the others of its split or merge.
 * @param {boolean} isCompared
 */
function featureViews(family, isCompared) {
  const { flat, sides, subject } = laidFlat(family.map(({ change }) => change));
  const { before, after } = subject;
  const camera = new Camera(padded(boundsOf([before, after])), 'near');
  /** @type {(title: string, scene: SVGElement[], annotate: (projection: Projection) => SVGElement[]) => HTMLElement} */
  const view = (title, scene, annotate) =>
    viewer({ title, camera, scene, annotate: (it) => [...annotate(it), ...flat.scaleBar(it)] });
  /** @type {(title: string, side: string, figures: Figure[]) => HTMLElement} */
  const version = (title, side, figures) =>
    view(
      figures.length > 0 ? title : `${title}: nothing`,
      figures.map((it) => drawn(it, side)),
      namesOn(family.length > 1 ? figures : []),
    );
  if (!isCompared)
    return withLegend(
      '',
      view(subject.name, overlay({ ...subject, isAlone: true }), (it) => annotations(subject, it)),
    );
  const both =
    before && after && !family[0].change.stays && view('Both', overlay(subject), (it) => annotations(subject, it));
  return withLegend('', version('Before', 'baseline', sides[0]), version('After', 'candidate', sides[1]), both);
}

/**
 * @param {Mapped[]} family
 * @param {boolean} isCompared
 * @param {(mapped: Mapped) => void} choose
 */
function featureCard(family, isCompared, choose) {
  const [{ change }, ...others] = family;
  const { name, features, findings, attributes = [] } = change;
  const lines = findings.map(({ severity, message }) =>
    html('li', { class: severity }, severity === 'note' && 'Note: ', message),
  );
  const parts = others.map((mapped) => html('button', { click: () => choose(mapped) }, mapped.change.name));
  const changed = findings.flatMap(({ values }) => (values ? [values] : []));
  const words = html(
    'div',
    { class: 'words' },
    html('h2', {}, name),
    html('ul', {}, ...lines),
    features !== undefined && html('p', {}, `${counted(features, 'feature')} changed in this way and in no other.`),
    parts.length > 0 && html('div', { class: 'bar parts' }, 'With', ...parts),
    valueTable(['Field', 'Old', 'New'], changed),
    valueTable(['Field', 'Value'], attributes),
  );
  const hasShape = features === undefined && family.some(({ anchor }) => anchor);
  return html('article', { class: 'card subject feature' }, words, hasShape && featureViews(family, isCompared));
}

/**
 * @param {string[]} titles
 * @param {string[][]} fields
 */
function valueTable(titles, fields) {
  const head = html('tr', {}, ...titles.map((title) => html('th', { scope: 'col' }, title)));
  const body = fields.map(([field, ...values]) =>
    html('tr', {}, html('th', { scope: 'row' }, field), ...values.map((value) => html('td', {}, value))),
  );
  const table = html('table', { class: 'values' }, html('thead', {}, head), html('tbody', {}, ...body));
  return fields.length > 0 && html('div', { class: 'scrolls' }, table);
}
