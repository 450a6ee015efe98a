// How each region of a cohort of scans fares over its cases.

function worstCaseList() {
  return paged('worst', tableBody('card cases'), results.worst, Infinity, ({ case: name, region, says }) => {
    const row = /** @type {Row} */ (rows.find((other) => other.name === name));
    const heading = html('th', { scope: 'row' }, caseLink(row, { region }));
    return html('tr', {}, html('td', {}, badge(stateOf(row))), heading, html('td', {}, `${region} ${says}`));
  });
}

function cohortTable() {
  const byName = new Map(rows.map((row) => [row.name, row]));
  /** @type {(value: number | null) => string} */
  const score = (value) => (value === null ? '' : value.toFixed(3));
  /** @type {(region: string, worst: [string, number]) => HTMLElement} */
  const worstCase = (region, [name, dice]) => {
    const row = byName.get(name);
    return html('li', {}, row ? caseLink(row, { region }) : name, html('span', { class: 'quiet' }, ` ${score(dice)}`));
  };
  /** @type {(spread: Spread) => HTMLElement} */
  const line = (spread) => {
    const { region, cases, missed, extra, mean, hd95, surfaceDice, worst } = spread;
    const lacking = [missed > 0 && `${figure(missed)} missed`, extra > 0 && `${figure(extra)} extra`].filter(Boolean);
    const distance = hd95 === null ? '' : hd95[0] === null ? '∞' : `${figure(hd95[0])} ${hd95[1]}`;
    return html(
      'tr',
      {},
      html('th', { scope: 'row' }, region),
      html('td', {}, figure(cases), lacking.length > 0 && html('b', {}, `, ${lacking.join(', ')}`)),
      html('td', {}, diceStrip(spread)),
      ...[score(mean), distance, score(surfaceDice)].map((text) => html('td', {}, text)),
      html('td', {}, html('ul', {}, ...worst.map((one) => worstCase(region, one)))),
    );
  };
  const titles = ['Region', 'Cases', 'Dice', 'Mean Dice', 'Median HD95', 'Mean surface Dice', 'Worst cases'];
  const head = html('thead', {}, html('tr', {}, ...titles.map((title) => html('th', { scope: 'col' }, title))));
  const table = html('table', { id: 'cohort' }, head, html('tbody', {}, ...results.cohort.map(line)));
  return html('div', { class: 'card scrolls', tabindex: 0, role: 'group', 'aria-label': 'Dice by region' }, table);
}

/**
 * A dot for each Dice that some case has, over a box of the quartiles.
 * @param {Spread} spread
 */
function diceStrip({ dots, quartiles: [low, median, high] }) {
  /** @type {(dice: number) => number} */
  const x = (dice) => 10 + 280 * dice;
  const label = `Dice from ${dots[0][0]} to ${dots[dots.length - 1][0]}, with a median of ${median.toFixed(3)}`;
  return svg(
    'svg',
    { class: 'strip', viewBox: '0 0 300 40', role: 'img', 'aria-label': label },
    svg('path', { class: 'axis', d: `M${x(0)} 14H${x(1)}` }),
    svg('rect', { x: x(low), y: 3, width: x(high) - x(low), height: 22 }),
    ...dots.map(([dice, count]) => svg('circle', { cx: x(dice), cy: 14, r: Math.min(9, 2 + Math.sqrt(count)) })),
    svg('path', { class: 'median', d: `M${x(median)} 1V27` }),
    ...[0, 0.5, 1].map((tick) => svg('text', { x: x(tick), y: 39 }, String(tick))),
  );
}
