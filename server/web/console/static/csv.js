import { element } from './dom.js';

/**
 * Quotes a value, and puts an apostrophe where a spreadsheet would start a formula: at its start, and after
 * a semicolon, a tab or a line break, where one that expects another separator would start a cell.
 * @param {string | null} value
 */
function cell(value) {
  if (value === null) return '';
  if (/^-?\d+(\.\d+)?(e[+-]?\d+)?$/.test(value)) return value;
  const inert = value.replace(/(^|[;\t\r\n])(?=[ "\u00a0]*[=+\-@＝＋－＠])/g, "$1'").replace(/^[\t\r\n]/, "'$&");
  return `"${inert.replaceAll('"', '""')}"`;
}

/** Saves a result, with the mark by which spreadsheets know UTF-8. @param {import('./result.js').Result} result */
export function download({ columns, rows, total, cut, live }) {
  const lines = [columns.map(({ name }) => name), ...rows.map(({ values }) => values)].map((values) => values.map(cell).join(',') + '\r\n');
  const href = URL.createObjectURL(new Blob(['\ufeff', ...lines], { type: 'text/csv' }));
  const part = cut || total > rows.length ? `-${live ? 'last' : 'first'}-${rows.length}-rows` : '';
  element('a', { href, download: `result${part}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
