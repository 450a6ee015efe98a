// Builds elements. Strings only ever become text nodes, so nothing from a user's file is read as markup.

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => void)>} attributes
 *   A function listens for the event of that name.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Parameters<typeof fill>[1]} attributes
 * @param {Child[]} children
 */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Parameters<typeof fill>[1]} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** They are slow to make. @type {Record<string, Intl.NumberFormat>} */
const formats = {};

/**
 * A number as the messages write it.
 * @param {number} value
 * @param {boolean} isSigned
 */
function figure(value, isSigned = false) {
  const size = Math.abs(value);
  // Two significant digits, down to where only rounding error is left.
  const twoDigits = Math.min(6, 1 - Math.floor(Math.log10(size || 1)));
  const maximumFractionDigits = size >= 10000 ? 0 : size >= 2 ? 1 : size >= 0.1 ? 2 : twoDigits;
  const signDisplay = isSigned ? 'exceptZero' : 'negative';
  const format = (formats[signDisplay + maximumFractionDigits] ??= new Intl.NumberFormat('en', {
    maximumFractionDigits,
    signDisplay,
  }));
  return format.format(value).replace('-', '−');
}

/**
 * A value of an image, which is no rounding error however small it is.
 * @param {number} value
 */
function significant(value) {
  return value !== 0 && Math.abs(value) < 1e-4 ? value.toExponential(1).replace(/^-/, '−') : figure(value);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {string} key */
function keyHint(key) {
  return html('kbd', { 'aria-hidden': 'true' }, key);
}
