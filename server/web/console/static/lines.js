// Draws a line chart.

import { element, svg } from './dom.js';

/** @typedef {{x: number, y: number, text: string}} Point */
/** @typedef {{name: string, points: Point[]}} Series */

const height = 280;
const margin = { top: 10, right: 10, bottom: 24 };
const [second, hour, day] = [1000, 3_600_000, 86_400_000];
const timeSteps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200].map((n) => n * second);

/** Returns the least and the greatest, which always differ. @param {number[]} values */
function extent(values) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const room = Math.max(1, Math.abs(low) * 1e-9);
  return high > low ? [low, high] : [low - room, high + room];
}

/** @param {number} least */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((n) => n * power >= least) ?? 10);
}

/** @param {number} low @param {number} high @param {number} step */
function multiples(low, high, step, shift = 0) {
  const first = Math.ceil((low - shift) / step - 1e-9);
  const count = Math.floor((high - shift) / step + 1e-9) - first + 1;
  return Array.from({ length: Math.min(count, 50) }, (_, i) => (first + i) * step + shift || 0);
}

/** @param {number} n */
const numberText = (n) => n.toLocaleString('en', {
  maximumSignificantDigits: 12, notation: n !== 0 && Math.abs(Math.log10(Math.abs(n))) > 12 ? 'scientific' : 'standard',
});

/** Swedish spells a local time as SQL does. @param {number} at */
const timeText = (at) => new Date(at).toLocaleString('sv');

/** @param {number} low @param {number} high @param {number} count @param {boolean} isTime @returns {[number, string][]} */
function xTicks(low, high, count, isTime) {
  const least = (high - low) / count;
  if (!isTime) return multiples(low, high, roundStep(least)).map((at) => [at, numberText(at)]);
  const step = timeSteps.find((n) => n >= least) ?? Math.ceil(roundStep(least / day)) * day;
  const [from, to] = step >= day ? [0, 10] : step >= hour ? [5, 16] : step >= 60 * second ? [11, 16] : [11, 19];
  // Half a day keeps a change of summer time from showing the day before.
  return multiples(low, high, step, new Date(low).getTimezoneOffset() * 60 * second)
    .map((at) => [at, timeText(step >= day ? at + day / 2 : at).slice(from, to)]);
}

/**
 * Returns the chart, and a legend with each line's value under the pointer, or else its last.
 * @param {Series[]} series @param {{width: number, isTime: boolean, pointer?: number}} options
 */
export function lines(series, { width, isTime, pointer }) {
  const all = series.flatMap(({ points }) => points);
  const [x0, x1] = extent(all.map(({ x }) => x));
  const [low, high] = extent(all.map(({ y }) => y));
  const step = roundStep((high - low) / 5);
  const [y0, y1] = [Math.floor(low / step) * step, Math.ceil(high / step) * step];
  const levels = multiples(y0, y1, step);
  const left = 14 + 7 * Math.max(1, ...levels.map((level) => numberText(level).length));
  const [right, bottom] = [width - margin.right, height - margin.bottom];
  const px = (/** @type {number} */ x) => left + ((x - x0) / (x1 - x0)) * (right - left);
  const py = (/** @type {number} */ y) => bottom - ((y - y0) / (y1 - y0)) * (bottom - margin.top);

  const distance = (/** @type {Point} */ point) => Math.abs(px(point.x) - (pointer ?? width));
  const nearest = (/** @type {Point[]} */ points) => points.reduce((a, b) => (distance(b) <= distance(a) ? b : a));
  const chosen = series.map(({ points }) => nearest(points));
  const at = nearest(chosen).x;

  const chart = svg('svg', { viewBox: `0 0 ${width} ${height}`, height, role: 'img', 'aria-label': 'Line chart. The table has its values.' },
    ...levels.flatMap((level) => [
      svg('line', { x1: left, x2: right, y1: py(level), y2: py(level) }),
      svg('text', { x: left - 8, y: py(level) + 4, 'text-anchor': 'end' }, numberText(level)),
    ]),
    ...xTicks(x0, x1, (right - left) / 110, isTime).map(([x, text]) =>
      svg('text', { x: px(x), y: height - 5, 'text-anchor': px(x) > width - 35 ? 'end' : 'middle' }, text)),
    pointer !== undefined && svg('line', { class: 'cursor', x1: px(at), x2: px(at), y1: margin.top, y2: bottom }),
    ...series.map(({ points }, i) => svg('g', { 'data-series': i },
      svg('polyline', { points: points.map(({ x, y }) => `${px(x).toFixed(1)},${py(y).toFixed(1)}`).join(' ') }),
      svg('circle', { cx: px(chosen[i].x), cy: py(chosen[i].y), r: 3.5 }))));

  const entries = series.map(({ name }, i) => {
    const entry = element('li', {}, `${name} `, element('strong', {}, chosen[i].text));
    entry.dataset.series = String(i);
    return entry;
  });
  return [chart, element('ul', { className: 'legend' }, ...entries, element('li', { className: 'muted' }, `at ${isTime ? timeText(at) : numberText(at)}`))];
}
