// The histogram of deviations, and the grid of models by bodies.

/** Bars double in width of range, from a sixteenth of the limit up. */
const LEAST_POWER = -4;
const MOST_POWER = 7;

/** @param {Row[]} cases */
function histogram(cases) {
  const [width, height, foot, head] = [560, 190, 34, 34];
  // The first bar is for no change at all, and the last for a change that has no amount, such as a lost piece.
  const counts = Array(MOST_POWER - LEAST_POWER + 3).fill(0);
  for (const { verdict, deviation } of cases.filter((row) => row.verdict === 'pass' || row.verdict === 'review')) {
    const power = Math.max(LEAST_POWER, Math.min(MOST_POWER, Math.ceil(Math.log2(deviation))));
    const hasNoAmount = verdict === 'review' && deviation <= 1;
    counts[hasNoAmount ? counts.length - 1 : deviation === 0 ? 0 : power - LEAST_POWER + 1]++;
  }
  const step = width / counts.length;
  const limit = (2 - LEAST_POWER) * step;
  const tallest = Math.log1p(Math.max(1, ...counts));
  /** @type {(x: number, y: number, text: string, classes?: string) => SVGElement} */
  const label = (x, y, text, classes) => svg('text', { x, y, class: classes }, text);

  const bars = counts.flatMap((count, index) => {
    const top = height - foot - ((height - foot - head) * Math.log1p(count)) / tallest;
    const state = (index + 0.5) * step < limit ? 'pass' : 'review';
    const bar = svg('rect', {
      class: state,
      x: index * step + 3,
      y: top,
      width: step - 6,
      height: height - foot - top,
    });
    return count > 0 ? [bar, label((index + 0.5) * step, top - 5, figure(count))] : [];
  });
  const ticks = [-2, 0, 2, 4, 6].map((power) =>
    label((power - LEAST_POWER + 2) * step, height - foot + 15, power < 0 ? '¼×' : `${2 ** power}×`, 'tick'),
  );
  const summary = `${counted(
    counts.slice(2 - LEAST_POWER).reduce((a, b) => a + b),
    'case',
  )} past the limit`;
  return svg(
    'svg',
    { class: 'histogram', viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': summary },
    svg('path', { class: 'axis', d: `M0 ${height - foot}H${width}` }),
    ...bars,
    ...ticks,
    label(step / 2, height - foot + 15, 'none', 'tick'),
    label(width - step / 2, height - foot + 15, 'other', 'tick'),
    label(width / 2, height - 2, 'largest change, as a multiple of its limit', 'tick'),
    svg('path', { class: 'limit', d: `M${limit} 16V${height - foot}` }),
    label(limit, 11, 'limit', 'limit-name'),
  );
}

/**
 * A row for each model and a column for each body, from names like `shirt/anna`. A change in a model shows as a row,
 * and one that depends on the body as columns. It is a canvas, because 22,500 elements would be slow.
 * @param {Row[]} cases
 * @param {Row[]} matching The others are faded.
 */
function grid(cases, matching) {
  const cells = cases.map((row) => {
    const slash = row.name.lastIndexOf('/');
    return { row, model: row.name.slice(0, Math.max(0, slash)), body: row.name.slice(slash + 1) };
  });
  /** @type {(names: string[]) => Map<string, number>} */
  const numbered = (names) => new Map([...new Set(names)].sort().map((name, index) => [name, index]));
  const [models, bodies] = [numbered(cells.map((it) => it.model)), numbered(cells.map((it) => it.body))];
  // Orders that are each of another customer would make a row miles long, so then a row holds only its own.
  const isSparse = bodies.size > 400 || models.size * bodies.size > 4 * cells.length;
  const columns = isSparse ? 150 : bodies.size;

  /** @type {Map<number, Row>} */
  const places = new Map();
  /** @type {Map<number, string>} */
  const rowNames = new Map();
  let line = 0;
  for (const [model, own] of [...Map.groupBy(cells, (cell) => cell.model)].sort(([a], [b]) => (a < b ? -1 : 1))) {
    rowNames.set(line, model);
    own.forEach(({ row, body }, index) =>
      places.set(line * columns + (isSparse ? index : (bodies.get(body) ?? 0)), row),
    );
    line += isSparse ? Math.ceil(own.length / columns) : 1;
  }

  const gutter = models.size > 1 || !models.has('') ? 110 : 0;
  const [wide, high] = [Math.max(3, Math.min(24, Math.floor(620 / columns))), line > 30 ? 11 : 24];
  const [width, height] = [gutter + wide * columns, high * line];
  const density = height > 4000 ? 1 : 2;
  const canvas = html('canvas', { class: 'grid', width: density * width, height: density * height, role: 'img' });
  canvas.setAttribute('aria-label', `${counted(models.size, 'model')}; the list of cases below has the same`);
  canvas.style.width = `${width}px`;

  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const style = getComputedStyle(document.documentElement);
  pen.scale(density, density);
  pen.font = `${Math.min(13, high - 1)}px system-ui, sans-serif`;
  pen.textBaseline = 'middle';
  pen.fillStyle = style.getPropertyValue('--ink');
  for (const [index, name] of rowNames) pen.fillText(name, 0, (index + 0.5) * high, gutter - 8);
  const colours = new Map(Object.keys(STATES).map((state) => [state, style.getPropertyValue(`--${state}`)]));
  const inFront = matching.length < cases.length ? new Set(matching) : null;
  let lastState = '';
  places.forEach((row, place) => {
    const state = stateOf(row);
    if (state !== lastState) pen.fillStyle = colours.get((lastState = state)) ?? '';
    if (inFront) pen.globalAlpha = inFront.has(row) ? 1 : 0.2;
    // A case that needs nobody is low as well as pale.
    const inset = state === 'pass' || state === 'accepted' ? 0.3 * high : 1;
    pen.fillRect(
      gutter + (place % columns) * wide,
      Math.floor(place / columns) * high + inset,
      wide - 1,
      high - 2 * inset,
    );
  });

  /** @param {MouseEvent} event */
  function under({ offsetX, offsetY }) {
    const zoom = width / canvas.clientWidth;
    const column = Math.floor((offsetX * zoom - gutter) / wide);
    return column < 0 ? undefined : places.get(Math.floor((offsetY * zoom) / high) * columns + column);
  }
  canvas.addEventListener('mousemove', (event) => {
    const row = under(event);
    canvas.title = row ? `${row.name}: ${row.says || STATES[stateOf(row)].word}` : '';
    canvas.classList.toggle('leads', Boolean(row?.key));
  });
  canvas.addEventListener('click', (event) => {
    const row = under(event);
    if (row?.key) location.hash = linkTo(row);
  });
  return html('div', { id: 'grid', class: 'scrolls' }, canvas);
}
