import { button, div, element, setText, span } from './dom.js';
import { clipped, exact } from './format.js';
import { compareText, isMoment, isNumeric, magnitude } from './result.js';

/** @import {Result} from './result.js' */

const maxPageRows = 200;
const maxPageCells = 10_000;
const maxCellLength = 2000;

/** Shows a result a page at a time. Drawing again changes only the cells that differ. @param {Result} result */
export function table(result) {
  const { columns } = result;
  const pageRows = Math.min(maxPageRows, Math.ceil(maxPageCells / columns.length));
  let first = 0;
  let sortBy = -1;
  let direction = 1;

  const headers = columns.map((column, i) => element('th', { scope: 'col', className: isNumeric(column) ? 'numeric' : '' },
    element('button', { onclick: () => sort(i), title: 'Sort' }, span('', column.name), element('small', {}, column.type))));
  const body = element('tbody');
  const grid = element('div', { className: 'grid', tabIndex: 0, role: 'region', ariaLabel: 'Rows' },
    element('table', {}, element('thead', {}, element('tr', {}, ...headers)), body));
  const range = span('muted');
  const [previous, next] = [button('Previous', () => turn(-1)), button('Next', () => turn(1))];
  const pager = div('bar pager', range, previous, next);

  /** Goes from ascending to descending, and then back to the query's order. @param {number} column */
  function sort(column) {
    [sortBy, direction] = sortBy !== column ? [column, 1] : direction > 0 ? [column, -1] : [-1, 1];
    headers.forEach((header, i) => (header.ariaSort = i !== sortBy ? null : direction > 0 ? 'ascending' : 'descending'));
    draw();
  }

  /** @param {number} pages */
  function turn(pages) {
    first += pages * pageRows;
    grid.scrollTop = 0;
    draw();
  }

  function draw() {
    const rows = sortBy < 0 ? result.rows
      : result.rows.toSorted((a, b) => direction * compare(columns[sortBy], a.values[sortBy], b.values[sortBy]));
    if (first >= rows.length) first = 0;
    const page = rows.slice(first, first + pageRows);
    while (body.rows.length > page.length) body.deleteRow(-1);
    page.forEach(({ values }, r) => {
      const row = body.rows[r] ?? body.insertRow();
      values.forEach((value, c) => {
        const cell = row.cells[c] ?? row.insertCell();
        setText(cell, clipped(value ?? 'NULL', maxCellLength));
        cell.className = `${headers[c].className} ${value === null ? 'null' : value.length > 60 ? 'long' : ''}`;
      });
    });
    pager.hidden = rows.length <= pageRows;
    setText(range, `${exact(first + 1)}–${exact(first + page.length)} of ${exact(rows.length)}`);
    previous.disabled = first === 0;
    next.disabled = first + pageRows >= rows.length;
  }

  return { root: div('', grid, pager), draw };
}

/** @param {import('./api.js').Column} column @param {string | null} a @param {string | null} b */
function compare(column, a, b) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return (isNumeric(column) || isMoment(column) ? magnitude(column, a) - magnitude(column, b) : 0) || compareText(a, b);
}
