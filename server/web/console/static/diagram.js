import { div, element, fill, setText, span, svg } from './dom.js';
import { counted, exact, short } from './format.js';
import { box, layOut } from './layout.js';
import { rateOf, ratesOf } from './rates.js';
import { kindLabel } from './relations.js';

/** @import {Part} from './catalog.js' */

/** Lays out some parts. Drawing brings their figures up to date. @param {Map<string, Part>} shown @param {(id: string) => void} select */
export function diagram(shown, select) {
  const layout = layOut(shown);
  const edges = layout.edges.map((edge) => ({ ...edge, line: svg('path', { d: edge.path }) }));
  const nodes = layout.places.map(({ id, x, y }) => {
    const { name, kind, sources } = /** @type {Part} */ (shown.get(id));
    const [figure, trend] = [span('figure'), svg('polyline', {})];
    const from = sources.flatMap((source) => shown.get(source)?.name ?? []).join(', ');
    const node = element('button', { className: 'node', title: name, onclick: () => select(id) },
      kindLabel(kind), svg('svg', { 'aria-hidden': 'true' }, trend), span('name', name), figure, from && span('from', `from ${from}`));
    node.dataset.kind = kind;
    for (const [property, pixels] of Object.entries({ x, y, ...box })) node.style.setProperty(`--${property}`, `${pixels}px`);
    return { id, node, figure, trend };
  });
  const root = div('canvas');
  fill(root, svg('svg', { class: 'edges', 'aria-hidden': 'true' }, ...edges.map(({ line }) => line)), ...nodes.map(({ node }) => node));
  Object.assign(root.style, { width: `${layout.width}px`, height: `${layout.height}px` });

  /** @param {Map<string, Part>} parts @param {string} selected */
  function draw(parts, selected) {
    for (const { id, node, figure, trend } of nodes) {
      const [text, tone] = figureOf(/** @type {Part} */ (parts.get(id)));
      setText(figure, text);
      figure.className = `figure ${tone}`;
      trend.setAttribute('points', sparkline(ratesOf(id)));
      node.ariaPressed = String(id === selected);
    }
    for (const { from, to, line } of edges) {
      const [source, taker] = [parts.get(from), parts.get(to)];
      const failing = source?.errors.length || taker?.errors.some(({ stream }) => stream === source?.name);
      line.setAttribute('class', failing ? 'failing' : rateOf(from) > 0 ? 'flowing' : '');
    }
  }

  return { root, draw };
}

/** Returns what matters most about a part now. @param {Part} part @returns {[text: string, tone: string]} */
function figureOf({ id, kind, rows, groups, raised, waiting, errors }) {
  const backlog = waiting ? ` · ${short(waiting)} waiting` : '';
  if (errors.length > 0) return [`Failing${backlog}`, 'bad'];
  if (kind === 'alert') return raised ? [`${exact(raised)} raised`, 'warn'] : [raised === 0 ? 'None raised' : '', ''];
  if (groups !== undefined) return [counted(groups, 'group'), ''];
  if (rows === undefined) return ['', ''];
  return [`${short(rateOf(id))} rows/s${backlog || ` · ${short(rows)} in all`}`, ''];
}

/** @param {number[]} rates */
function sparkline(rates) {
  const peak = Math.max(0, ...rates);
  return peak > 0 ? rates.map((rate, i) => `${(56 * i) / Math.max(rates.length - 1, 1)},${14 - (12 * rate) / peak}`).join(' ') : '';
}
