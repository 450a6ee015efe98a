// The overview's lists of cases and of files.

/**
 * Cases that failed in the same words take one row.
 * @param {string} id
 * @param {Row[]} cases
 * @param {number} step
 */
function caseList(id, cases, step) {
  const errors = cases.filter((row) => row.error !== undefined);
  const alike = Map.groupBy(errors, (row) => row.error);
  const firsts = cases.filter((row) => row.error === undefined || alike.get(row.error)?.[0] === row);
  return paged(id, tableBody('card cases'), firsts, step, (row) => {
    const others = alike.get(row.error)?.slice(1) ?? [];
    const names = () => paged(`${id}-${row.key}`, html('ul'), others, 50, (it) => html('li', {}, caseLink(it)));
    const folded =
      others.length > 0 && folding(`${id} ${row.key}`, `and ${counted(others.length, 'other case')}`, names);
    return html(
      'tr',
      {},
      html('td', {}, badge(stateOf(row))),
      html('th', { scope: 'row' }, caseLink(row), folded),
      html('td', {}, row.says),
    );
  });
}

/**
 * @param {Row} row
 * @param {Record<string, string>} [parts] What else the address is to say.
 */
function caseLink(row, parts) {
  return row.key ? html('a', { href: linkTo(row, parts) }, row.name) : row.name;
}

function passedOverList() {
  const list = paged('passed-over', tableBody('card cases'), results.passedOver, 20, ([path, why]) =>
    html('tr', {}, html('th', { scope: 'row' }, path), html('td', {}, why)),
  );
  list.id = 'passed-over';
  return list;
}
