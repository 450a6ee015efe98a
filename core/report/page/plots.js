// An order's number among those of the accepted cases.

/** @param {Plot[]} plots */
function plotCards(plots) {
  return plots.length > 0 && html('div', { id: 'plots', class: 'plots' }, ...plots.map(plotCard));
}

/** @param {Plot} plot */
function plotCard({ title, input, accepted, order, range, isAdjusted }) {
  const [width, height, left, foot, rim] = [420, 260, 56, 40, 12];
  const points = [...accepted, order, [order[0], range[0]], [order[0], range[1]]];
  const across = scaleOf(
    points.map(([x]) => x),
    [left, width - rim],
  );
  const up = scaleOf(
    points.map(([, y]) => y),
    [height - foot, rim],
  );
  const [x, y] = [across.at(order[0]), up.at(order[1])];
  const [low, high] = range.map(up.at);
  const words = `This order has ${figure(order[1])}, and ${figure(range[0])} to ${figure(range[1])} would pass.`;
  const picture = svg(
    'svg',
    { class: 'plot', viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `${title}. ${words}` },
    svg('path', { class: 'axis', d: `M${left} ${rim}V${height - foot}H${width - rim}` }),
    ...across.ticks.map((tick) => svg('text', { x: across.at(tick), y: height - foot + 15 }, figure(tick))),
    ...up.ticks.map((tick) => svg('text', { class: 'left', x: left - 6, y: up.at(tick) + 4 }, figure(tick))),
    svg('text', { x: (left + width) / 2, y: height - 4 }, input),
    ...accepted.map(([x, y]) => svg('circle', { class: 'case', cx: across.at(x), cy: up.at(y), r: 2.5 })),
    svg('path', { class: 'allowed', d: `M${x - 7} ${low}h14M${x} ${low}V${high}M${x - 7} ${high}h14` }),
    svg('circle', { class: 'order', cx: x, cy: y, r: 5 }),
  );
  const cases = isAdjusted ? 'Grey: accepted cases, adjusted for the other inputs.' : 'Grey: accepted cases.';
  return html('figure', { class: 'card' }, html('h2', {}, title), picture, html('figcaption', {}, `${words} ${cases}`));
}

/**
 * Maps values onto a stretch of the picture, with a few round ones to label.
 * @param {number[]} values
 * @param {[number, number]} ends
 */
function scaleOf(values, [start, end]) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const margin = (most - least || Math.abs(most) || 1) / 20;
  const [from, to] = [least - margin, most + margin];
  const power = 10 ** Math.floor(Math.log10((to - from) / 3));
  const step = [5, 2, 1].map((digit) => digit * power).find((step) => step <= (to - from) / 3) ?? power;
  const first = Math.ceil(from / step);
  return {
    at: (/** @type {number} */ value) => start + ((value - from) / (to - from)) * (end - start),
    ticks: Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step),
  };
}
