// A legend is read off the pictures that it goes with, so it has all that they draw, and nothing else.

/** What to look for in a picture, its name, and the classes of a group and of a path that look like it. */
const LEGEND = [
  ['.baseline > path', 'baseline', 'baseline', 'outline'],
  ['.candidate > path', 'candidate', 'candidate', 'outline'],
  ['.earlier', 'baseline', 'slice', 'earlier'],
  ['.later', 'candidate', 'slice', 'later'],
  ['.between:not(.slice *, [d=""])', 'difference', '', 'between'],
  ['.slice .between', 'difference', 'slice', 'between'],
  ['.gone', 'removed', 'baseline gone', 'outline area'],
  ['.added', 'added', 'candidate added', 'outline area'],
  ['.changed', 'has findings', 'changed', 'outline area'],
  ['.latest', 'drawn last', 'latest', 'outline area'],
];

/** @param {Element} pictures */
function legendOf(pictures) {
  const entries = LEGEND.filter(([selector]) => pictures.querySelector(`.world ${selector}`));
  return html(
    'div',
    { class: 'legend' },
    ...entries.map(([, word, group, path]) => {
      const d = /between|area/.test(path) ? 'M1 1H29V11H1Z' : 'M0 6H30';
      return legendEntry(
        word === 'baseline' || word === 'candidate' ? titleOf(word).toLowerCase() : word,
        svg('g', { class: `world` }, svg('g', { class: group }, svg('path', { class: path, d }))),
      );
    }),
  );
}

/**
 * @param {string} word
 * @param {SVGElement} sample
 */
function legendEntry(word, sample) {
  return html('span', {}, svg('svg', { class: 'sample', viewBox: '0 0 30 12', 'aria-hidden': 'true' }, sample), word);
}

/**
 * Some viewers beside each other, over their legend.
 * @param {string} classes
 * @param {Child[]} viewers
 */
function withLegend(classes, ...viewers) {
  const views = html('div', { class: `views ${classes}` }, ...viewers);
  return html('div', { class: 'pictured' }, views, legendOf(views));
}
