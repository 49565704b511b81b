// The flow screen. It asks for the figures each second, while somebody can see them.

import { problemOf } from './api.js';
import { readFlow } from './catalog.js';
import { diagram } from './diagram.js';
import { button, byId, div, element, fill, problemBox, typed } from './dom.js';
import { bytes, counted, exact, short } from './format.js';
import { openQuery } from './query.js';
import { rateOf, sample } from './rates.js';
import { actions, columnList, kindLabel, pair } from './relations.js';
import { colored } from './sqltext.js';

/** @import {Part} from './catalog.js' */

const filter = typed('flow-filter', HTMLInputElement);
const facts = element('ul', { className: 'columns' });
const maxParts = 300;
const example = `CREATE STREAM sale (item text, qty int);
CREATE MATERIALIZED VIEW sold AS SELECT item, sum(qty) AS qty FROM sale GROUP BY item;
INSERT INTO sale VALUES ('tea', 2), ('jam', 5), ('tea', 1);
SELECT * FROM sold;`;

/** @type {Map<string, Part>} */
let parts = new Map();
/** @type {ReturnType<typeof diagram> | undefined} */
let drawn;
let selected = '';
let asking = false;

/** What each part of the screen was last built from. @type {Map<string, string>} */
const built = new Map();

/** Fills an element anew only if its inputs differ, so that focus and selections last. @param {string} id @param {unknown} inputs @param {() => import('./dom.js').Child[]} build */
function rebuild(id, inputs, build) {
  const key = JSON.stringify(inputs);
  if (built.get(id) !== key) fill(byId(id), ...build());
  built.set(id, key);
}

export async function refresh() {
  if (asking || document.hidden || !byId('flow').checkVisibility()) return;
  asking = true;
  try {
    parts = await readFlow();
    sample(parts);
    draw();
  } catch (error) {
    showProblems([problemOf(error)]);
  } finally {
    asking = false;
  }
}

/** @param {import('./api.js').Problem[]} problems */
const showProblems = (problems) => rebuild('flow-problems', problems, () => problems.slice(0, 5).map(problemBox));

function draw() {
  const all = [...parts.values()];
  drawTotals(all);
  showProblems(all.flatMap(({ name, kind, errors }) => errors.map(({ stream, message }) => ({
    message: kind === 'target' ? `Target ${name} is not taking the rows of ${stream}` : `Importer ${name} is failing`, detail: message,
  }))));
  drawDiagram(all);
  drawDetail(parts.get(selected));
}

/** @param {Part[]} all */
function drawTotals(all) {
  /** @param {string} kind @param {(part: Part) => number | undefined} of */
  const total = (kind, of) => all.reduce((sum, part) => sum + (part.kind === kind ? of(part) ?? 0 : 0), 0);
  const raised = total('alert', (part) => part.raised);
  const tiles = [
    ['Rows in, a second', short(total('stream', ({ id }) => rateOf(id)))],
    ['Groups in views', exact(total('materialized view', ({ groups }) => groups))],
    ['Alerts raised', exact(raised), raised ? 'warn' : ''],
    ['Rows awaiting export', exact(total('target', ({ waiting }) => waiting))],
  ];
  rebuild('totals', tiles, () => tiles.map(([name, value, className = '']) => div('card', element('dt', {}, name), element('dd', { className }, value))));
}

/** Shows the parts that match the filter, with their neighbours. @param {Part[]} all */
function drawDiagram(all) {
  const wanted = filter.value.trim().toLowerCase();
  const matches = (/** @type {string} */ id) => parts.get(id)?.name.toLowerCase().includes(wanted);
  const feeding = new Set(all.flatMap(({ id, sources }) => (matches(id) ? sources : [])));
  const found = all.filter(({ id, sources }) => matches(id) || feeding.has(id) || sources.some(matches));
  const shown = found.slice(0, maxParts);
  rebuild('diagram', [all.length, found.length, shown.map(({ id, name, sources }) => [id, name, sources])], () => {
    drawn = shown.length > 0 ? diagram(new Map(shown.map((part) => [part.id, part])), select) : undefined;
    if (all.length === 0) return [welcome()];
    return [
      found.length > maxParts && div('bar muted', `These are ${maxParts} of ${exact(found.length)}. Filter by name to see others.`),
      drawn?.root ?? div('empty', 'Nothing has such a name.'),
    ];
  });
  drawn?.draw(parts, selected);
}

const welcome = () => div('empty', element('h3', {}, 'No streams yet'),
  'Rows go into a stream, and views keep what matters about them. Both appear here once they are created.',
  element('button', { className: 'primary', onclick: () => openQuery(example) }, 'Open an example'));

/** @param {string} id */
function select(id) {
  selected = id;
  draw();
  byId('detail').focus();
}

function closeDetail() {
  const node = byId('diagram').querySelector('[aria-pressed="true"]');
  selected = '';
  draw();
  if (node instanceof HTMLElement) node.focus();
}

/** @param {Part | undefined} part */
function drawDetail(part) {
  byId('detail').hidden = !part;
  if (!part) return;
  const { id, name, kind, relation } = part;
  /** @param {string} title @param {Node} content */
  const section = (title, content) => div('', element('h3', {}, title), content);
  rebuild('detail', [id, name, relation?.definition, relation?.readable], () => [
    div('bar', kindLabel(kind), element('h2', {}, name), ...actions(part, openQuery), button('Close', closeDetail)),
    div('body', section('Now', facts), relation && section('Columns', columnList(part)),
      relation?.definition && section('Definition', element('pre', {}, colored(relation.definition)))),
  ]);
  fill(facts, ...factsOf(part));
}

/** @param {Part} part */
function factsOf({ id, kind, relation, importer, rows, groups, raised, waiting, waitingBytes, rejected, sources }) {
  return [
    rows !== undefined && pair('Rows a second', exact(Math.round(rateOf(id)))),
    rows !== undefined && pair({ target: 'Rows delivered', importer: 'Rows imported' }[kind] ?? 'Rows since the server started', exact(rows)),
    groups !== undefined && pair('Groups', exact(groups)),
    raised !== undefined && pair('Raised', exact(raised)),
    waiting !== undefined && pair('Waiting', counted(waiting, importer ? 'message' : 'row') + (waitingBytes ? `, ${bytes(waitingBytes)}` : '')),
    rejected !== undefined && pair('Rejected', exact(rejected)),
    sources.length > 0 && pair('From', sources.map((source) => parts.get(source)?.name).join(', ')),
    importer && pair('Topic', `${importer.topic}`),
    importer?.procedure && pair('Calls', importer.procedure),
    relation && pair('Owner', `${relation.owner}`),
  ];
}

export function start() {
  filter.oninput = draw;
  byId('flow').addEventListener('keydown', ({ key }) => key === 'Escape' && closeDetail());
  setInterval(refresh, 1000);
}
