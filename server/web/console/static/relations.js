// The list of relations beside the editor, and what it shares with the flow's details.

import { problemOf } from './api.js';
import { readColumns, readRelations } from './catalog.js';
import { button, byId, div, element, fill, problemBox, span } from './dom.js';

/** @import {Part} from './catalog.js' */
/** @typedef {(sql: string, how?: 'once' | 'live') => void} OpenQuery */

/** @param {string} kind */
export function kindLabel(kind, text = kind) {
  const label = span('kind', text);
  label.dataset.kind = kind;
  return label;
}

/** @param {string} name @param {string} value */
export const pair = (name, value) => element('li', {}, span('', name), span('muted', value));

/** Returns a list that fills itself. @param {Part} part */
export function columnList(part) {
  const list = element('ul', { className: 'columns' });
  readColumns(part).then(
    (columns) => fill(list, ...columns.map(({ name, type }) => pair(`${name}`, `${type}`))),
    (error) => fill(list, element('li', { className: 'bad' }, problemOf(error).message)));
  return list;
}

/** @param {Part} part @param {OpenQuery} open */
export function actions({ relation }, open) {
  if (!relation) return [];
  if (relation.readable !== 't') return [span('muted small', 'Your role may not read this.')];
  const all = `SELECT * FROM ${relation.sql_name}`;
  if (relation.kind) return [button('Watch rows', () => open(all, 'live'))];
  return [button('Query', () => open(`${all} LIMIT 1000`, 'once')), button('Watch live', () => open(`${all} LIMIT 1000`, 'live'))];
}

/** @param {Part} part @param {OpenQuery} open */
function entry(part, open) {
  const noun = part.kind.endsWith('stream') ? 'stream' : part.kind.replace('materialized', 'mat.');
  const summary = element('summary', { title: part.name }, span('name', part.name), kindLabel(part.kind, noun));
  const body = div('');
  const details = element('details', {}, summary, body);
  details.ontoggle = () => details.open && fill(body, columnList(part), div('actions', ...actions(part, open)));
  return details;
}

/** @param {OpenQuery} open */
export async function listRelations(open) {
  try {
    const entries = (await readRelations()).map((part) => entry(part, open));
    fill(byId('relations'), ...entries, entries.length === 0 && div('empty', 'None yet.'));
  } catch (error) {
    fill(byId('relations'), problemBox(problemOf(error)));
  }
}
