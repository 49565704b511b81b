// Chooses what of a result to plot.

import { div, element, fill, span } from './dom.js';
import { clipped, exact } from './format.js';
import { lines } from './lines.js';
import { isMoment, isNumeric, magnitude, maxSeries } from './result.js';

/** @import {Result} from './result.js' */
/** @import {Series} from './lines.js' */
/** @typedef {[value: number, label: string]} Choice */

const maxBars = 50;

// These stand for a column's number.
const none = -1;
const clock = -2;

/** @param {Result} result @param {(column: import('./api.js').Column) => boolean} suits @returns {Choice[]} */
const choices = (result, suits) => result.columns.flatMap((column, i) => (suits(column) ? [/** @type {Choice} */ ([i, column.name])] : []));

/** @param {string} label @param {Choice[]} options @param {() => void} onchange */
function picker(label, options, onchange, initial = options[0]) {
  const select = element('select', { onchange }, ...options.map(([value, text]) => element('option', { value: String(value) }, text)));
  select.value = String(initial[0]);
  return { root: element('label', {}, label, select), column: () => Number(select.value) };
}

const needsNumber = () => ({ root: div('empty', 'A chart needs a column of numbers.'), draw() {} });

/** @param {Result} result */
export function barChart(result) {
  const numbers = choices(result, isNumeric);
  if (numbers.length === 0) return needsNumber();
  const label = picker('Label', choices(result, () => true), draw, choices(result, (column) => !isNumeric(column))[0]);
  const value = picker('Value', numbers, draw, numbers.find(([i]) => i !== label.column()));
  const plot = div('plot');

  function draw() {
    const rows = result.rows.slice(0, maxBars).map(({ values }) => values);
    const sizes = rows.map((values) => Number(values[value.column()])).map((size) => (Number.isFinite(size) ? size : 0));
    const low = Math.min(0, ...sizes);
    const range = Math.max(0, ...sizes) - low || 1;
    const bars = rows.flatMap((values, i) => {
      const bar = div('fill');
      bar.style.width = `${(100 * Math.abs(sizes[i])) / range}%`;
      bar.style.marginLeft = `${(100 * (Math.min(sizes[i], 0) - low)) / range}%`;
      return [span('', nameOf(values[label.column()])), div('', bar), span('value', nameOf(values[value.column()]))];
    });
    fill(plot, div('bars', ...bars), result.rows.length > maxBars && note(`The first ${maxBars} of ${exact(result.rows.length)} rows.`));
  }

  return { root: div('', div('bar axes', label.root, value.root), plot), draw };
}

/** @param {string | null} value */
const nameOf = (value) => clipped(value ?? 'NULL', 60);

/** @param {string} text */
const note = (text) => element('p', { className: 'muted small' }, text);

/** @param {Result} result */
export function lineChart(result) {
  const numbers = choices(result, isNumeric);
  if (numbers.length === 0) return needsNumber();
  const texts = choices(result, (column) => !isNumeric(column) && !isMoment(column));
  /** @type {Choice[]} */
  const passing = result.live === 'result' ? [[clock, 'as time passes']] : [];
  const x = picker('X', [...choices(result, isMoment), ...passing, ...(numbers.length > 1 ? numbers : []), [none, 'row number']], draw);
  const others = numbers.filter(([i]) => i !== x.column());
  const y = picker('Y', numbers, draw, x.column() === clock && texts.length === 0 ? others.at(-1) : others[0]);
  const split = picker('A line for each', [[none, '–'], ...choices(result, () => true)], draw, x.column() === none ? undefined : texts[0]);
  const plot = div('plot');
  /** @type {number | undefined} */
  let pointer;
  plot.onpointermove = (event) => point(event.clientX - (plot.firstElementChild ?? plot).getBoundingClientRect().left);
  plot.onpointerleave = () => point(undefined);

  /** @param {number | undefined} at */
  function point(at) {
    pointer = at;
    draw();
  }

  function draw() {
    const { series, more } = collect(result, x.column(), y.column(), split.column());
    const isTime = x.column() === clock || (x.column() >= 0 && isMoment(result.columns[x.column()]));
    if (series.length === 0) fill(plot, div('empty', 'Nothing to plot yet.'));
    else fill(plot, ...lines(series, { width: Math.max(plot.clientWidth - 28, 200), isTime, pointer }), more && note(`The first ${maxSeries} lines.`));
  }

  return { root: div('', div('bar axes', x.root, y.root, split.root), plot), draw };
}

/** @param {Result} result @param {number} x @param {number} y @param {number} split */
function collect({ columns, rows, moments }, x, y, split) {
  /** @type {Map<string | number | null, Series>} */
  const found = new Map();
  let more = x === clock && rows.length > maxSeries;
  /** @param {import('./api.js').Row} row @param {number} at */
  const add = ({ id, values }, at) => {
    const size = magnitude(columns[y], values[y]);
    if (!Number.isFinite(at) || !Number.isFinite(size)) return;
    const key = x === clock ? id : split === none ? '' : values[split];
    if (!found.has(key) && found.size < maxSeries) found.set(key, { name: split === none ? columns[y].name : nameOf(values[split]), points: [] });
    found.get(key)?.points.push({ x: at, y: size, text: nameOf(values[y]) });
    more ||= !found.has(key);
  };
  // The newest come first, so that the lines are those of the present rows.
  if (x === clock) moments.toReversed().forEach((moment) => moment.rows.forEach((row) => add(row, moment.at)));
  else rows.forEach((row, i) => add(row, x === none ? i + 1 : magnitude(columns[x], row.values[x])));
  const series = [...found.values()].sort((a, b) => a.name.localeCompare(b.name));
  for (const { points } of series) points.sort((a, b) => a.x - b.x);
  return { series, more };
}
