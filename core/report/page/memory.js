// What a person has done to a page outlasts its redraws: what was typed, opened, scrolled to and focused.

/** By case and id; the overview is the case with no name. @type {Map<string, unknown>} */
const memory = new Map();

/**
 * The one value that has this id on the page that is shown.
 * @template {object} Value
 * @param {string} id
 * @param {Value} atFirst
 */
function remembered(id, atFirst) {
  const key = `${address.get('case') ?? ''}\0${id}`;
  if (!memory.has(key)) memory.set(key, atFirst);
  return /** @type {Value} */ (memory.get(key));
}

/**
 * Replaces what an element holds. The focus, the caret and the scroll of lists go to what takes their place, and a
 * button that was just pressed stays under the pointer.
 * @param {Element} element
 * @param {Child[]} content
 */
function refill(element, ...content) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const [named, path] = [focused?.closest('[id]'), /** @type {number[]} */ ([])];
  for (let part = focused; part?.parentElement && part !== named; part = part.parentElement) {
    path.unshift([...part.parentElement.children].indexOf(part));
  }
  const caret = focused instanceof HTMLInputElement ? [focused.selectionStart, focused.selectionEnd] : [];
  const lists = [...element.querySelectorAll('.scrolls[id]')].map(({ id, scrollTop }) => ({ id, scrollTop }));
  const [scroll, top] = [scrollY, focused?.getBoundingClientRect().top ?? 0];

  element.replaceChildren();
  fill(element, {}, content);

  scrollTo(0, scroll);
  for (const { id, scrollTop } of lists) document.getElementById(id)?.scrollTo(0, scrollTop);
  /** @type {Element | null | undefined} */
  let heir = named && document.getElementById(named.id);
  for (const place of path) heir = heir?.children[place];
  if (heir?.tagName !== focused?.tagName || !(heir instanceof HTMLElement || heir instanceof SVGElement)) return;
  heir.focus({ preventScroll: true });
  if (heir.closest('.decide') && top > 0 && top < innerHeight) scrollBy(0, heir.getBoundingClientRect().top - top);
  if (heir instanceof HTMLInputElement && typeof caret[0] === 'number') heir.setSelectionRange(caret[0], caret[1]);
}

/**
 * What is folded away under a line, and is built once that is opened.
 * @param {string} id
 * @param {string} summary
 * @param {() => Node} content
 */
function folding(id, summary, content) {
  const state = remembered(id, { isOpen: false });
  const details = html('details', { open: state.isOpen, toggle: follow }, html('summary', {}, summary));
  function follow() {
    state.isOpen = details.open;
    if (details.open && details.childElementCount === 1) details.append(content());
  }
  follow();
  return details;
}

/**
 * A list that shows some of its items, and more on request.
 * @template Item
 * @param {string} id
 * @param {HTMLElement} list It may be the body of a table.
 * @param {Item[]} items
 * @param {number} step
 * @param {(item: Item) => Node} show
 * @param {number} [wanted] The place of an item that must be among them.
 */
function paged(id, list, items, step, show, wanted = -1) {
  const range = remembered(id, { start: 0, end: step });
  if (wanted >= 0 && (wanted < range.start || wanted >= range.end)) {
    range.start = wanted - (wanted % step);
    range.end = range.start + step;
  }
  if (range.start >= items.length) Object.assign(range, { start: 0, end: step });

  /** @type {(start: number, end: number) => Node[]} */
  const between = (start, end) => items.slice(start, end).map(show);
  const earlier = html('button', {
    class: 'more',
    click: () => (list.prepend(...between(range.start - step, range.start)), (range.start -= step), label()),
  });
  const more = html('button', {
    class: 'more',
    click: () => (list.append(...between(range.end, range.end + step)), (range.end += step), label()),
  });
  function label() {
    [earlier.hidden, more.hidden] = [range.start === 0, range.end >= items.length];
    earlier.textContent = earlier.hidden ? '' : `Show earlier (${figure(range.start)})`;
    more.textContent = more.hidden ? '' : `Show more (${figure(items.length - range.end)} left)`;
  }
  list.append(...between(range.start, range.end));
  label();
  return html('div', {}, earlier, list.parentElement ?? list, more);
}

/** @param {string} classes */
function tableBody(classes) {
  return html('table', { class: classes }).createTBody();
}
