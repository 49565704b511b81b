// The panel beneath the editor: a result in one of its shapes, and messages.

import { barChart, lineChart } from './chart.js';
import { download } from './csv.js';
import { byId, div, element, fill, setText } from './dom.js';
import { clipped, counted, exact } from './format.js';
import { table } from './table.js';

/** @import {Result} from './result.js' */

const shapes = { table, line: lineChart, bar: barChart };
const maxMessages = 200;

/** @type {Result | undefined} */
let result;
/** @type {ReturnType<typeof table> | undefined} */
let shown;
/** @type {keyof typeof shapes} */
let shape = 'table';
let due = false;

/** @param {Result | undefined} next */
export function show(next) {
  const names = (/** @type {Result | undefined} */ of) => of?.columns.map(({ name }) => name).join();
  if (next && names(next) !== names(result)) shape = 'table';
  result = next ?? result;
  shown = next && shapes[shape](next);
  byId('result-tools').hidden = !next;
  fill(byId('output'), shown?.root);
  setText(byId('summary'), '');
  for (const choice of byId('shapes').querySelectorAll('button')) choice.ariaPressed = String(choice.value === shape);
  redraw();
}

/** Draws at the next frame, so a hidden tab draws nothing. */
export function redraw() {
  if (due) return;
  due = true;
  requestAnimationFrame(() => {
    due = false;
    if (!shown || !result) return;
    shown.draw();
    setText(byId('summary'), summary(result));
  });
}

/** @param {Result} result */
function summary({ rows, total, cut, live }) {
  if (total > rows.length) return `The ${live ? 'last' : 'first'} ${exact(rows.length)} of ${counted(total, 'row')}`;
  return cut ? `The first ${counted(rows.length, 'row')}` : counted(total, 'row');
}

/** @param {string} text @param {'good' | 'warn' | 'bad' | 'muted'} tone */
export function setState(text, tone) {
  setText(byId('state'), text);
  byId('state').className = `badge ${tone}`;
}

/** @param {string} text */
export function say(text) {
  const list = byId('messages');
  list.append(element('li', {}, clipped(text, 2000)));
  if (list.childElementCount > maxMessages) list.firstElementChild?.remove();
}

export function clear() {
  show(undefined);
  fill(byId('messages'));
}

export function start() {
  for (const choice of byId('shapes').querySelectorAll('button')) {
    choice.onclick = () => {
      shape = /** @type {keyof typeof shapes} */ (choice.value);
      show(result);
    };
  }
  byId('download').onclick = () => result && download(result);
  new ResizeObserver(redraw).observe(byId('output'));
  setState('Ready', 'muted');
  fill(byId('output'), div('empty', 'Run a statement, or keep a query live to see its result change as rows arrive.'));
}
