// What the page knows of the database. All of it comes through SQL, as the role that has logged in.

import { inspect } from './api.js';

/** @import {Fields} from './api.js' */

/**
 * A relation, an importer or a target.
 * @typedef {object} Part
 * @property {string} id
 * @property {string} name
 * @property {string} kind
 * @property {string[]} sources The ids of what feeds it.
 * @property {Fields} [relation]
 * @property {Fields} [importer]
 * @property {number} [rows] A count that only grows, from which its rate comes.
 * @property {number} [groups]
 * @property {number} [raised]
 * @property {number} [waiting] Rows that it has yet to deliver or to import.
 * @property {number} [waitingBytes]
 * @property {number} [rejected]
 * @property {{stream: string, message: string}[]} errors
 */

const relations = `
  SELECT c.oid, c.oid::regclass::text AS sql_name, c.relkind, pg_get_userbyid(c.relowner) AS owner,
    CASE n.nspname WHEN 'public' THEN c.relname::text ELSE n.nspname || '.' || c.relname END AS name,
    has_table_privilege(c.oid, 'SELECT') AS readable, s.kind, s.committed_rows, v.groups,
    coalesce(s.definition, v.definition) AS definition
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    LEFT JOIN weir_streams s ON s.schema = n.nspname AND s.name = c.relname
    LEFT JOIN weir_views v ON v.schema = n.nspname AND v.name = c.relname
  WHERE c.relkind IN ('r', 'm', 'v') AND n.nspname NOT IN ('pg_catalog', 'information_schema')
  ORDER BY name`;
const dependencies = `
  SELECT DISTINCT objid AS reader, refobjid AS source FROM pg_depend WHERE classid = 'pg_rewrite'::regclass AND deptype = 'n'`;
const alerts = `
  SELECT c.oid, count(*) AS raised
  FROM weir_alerts a JOIN pg_namespace n ON n.nspname = a.schema JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = a.name
  GROUP BY c.oid`;
const exported = 'SELECT * FROM weir_exports ORDER BY target, stream';
const imported = 'SELECT *, relation AS stream FROM weir_imports ORDER BY name';

/** @type {Record<string, string>} */
const kinds = {
  plain: 'stream', derived: 'derived stream', window: 'window stream', changes: 'change stream', alert: 'alert',
  r: 'table', m: 'materialized view', v: 'view',
};

/** A count that a policy withholds is NULL. @param {string | null | undefined} text */
const count = (text) => (text == null ? undefined : Number(text));

/** @param {Fields[]} rows @param {string} column */
const sum = (rows, column) => (rows.some((row) => row[column] !== null) ? rows.reduce((total, row) => total + Number(row[column]), 0) : undefined);

/** @param {Fields[]} rows */
const errorsOf = (rows) => rows.flatMap(({ stream, last_error }) => (last_error ? [{ stream: `${stream}`, message: last_error }] : []));

/** @param {Fields} row @returns {Part} */
function relationPart(row) {
  const kind = kinds[`${row.kind ?? row.relkind}`];
  return { id: `${row.oid}`, name: `${row.name}`, kind, sources: [], errors: [], relation: row, rows: count(row.committed_rows), groups: count(row.groups) };
}

export async function readRelations() {
  const [rows] = await inspect(relations);
  return rows.map(relationPart);
}

/** Returns the parts that rows flow through, by id. */
export async function readFlow() {
  const [relationRows, edges, raised, routes, importers] = await inspect(relations, dependencies, alerts, exported, imported);
  const parts = new Map(relationRows.map(relationPart).map((part) => [part.id, part]));
  const named = new Map([...parts.values()].map((part) => [part.name, part]));
  for (const { reader, source } of edges) {
    if (parts.has(`${source}`)) parts.get(`${reader}`)?.sources.push(`${source}`);
  }
  for (const part of parts.values()) {
    if (part.kind === 'alert' && part.relation?.readable === 't') part.raised = count(raised.find(({ oid }) => oid === part.id)?.raised) ?? 0;
  }
  for (const [name, rows] of Map.groupBy(routes, ({ target }) => `${target}`)) {
    parts.set(`target ${name}`, {
      id: `target ${name}`, name, kind: 'target', sources: rows.flatMap(({ stream }) => named.get(`${stream}`)?.id ?? []), errors: errorsOf(rows),
      rows: sum(rows, 'delivered_rows'), waiting: sum(rows, 'backlog_rows'), waitingBytes: sum(rows, 'backlog_bytes'),
    });
  }
  for (const row of importers) {
    const id = `importer ${row.name}`;
    parts.set(id, {
      id, name: `${row.name}`, kind: 'importer', sources: [], errors: errorsOf([row]), importer: row,
      rows: count(row.imported_rows), waiting: count(row.lag), rejected: count(row.rejected_rows),
    });
    if (row.relation) named.get(row.relation)?.sources.push(id);
  }
  const read = new Set([...parts.values()].flatMap(({ sources }) => sources));
  // Tables and ordinary views belong only where rows pass through them.
  return new Map([...parts].filter(([id, { kind, sources }]) => read.has(id) || (kind === 'table' ? sources.length > 0 : kind !== 'view')));
}

/** @param {Part} part */
export async function readColumns({ id }) {
  const [rows] = await inspect(`SELECT attname AS name, format_type(atttypid, atttypmod) AS type FROM pg_attribute
    WHERE attrelid = ${Number(id)} AND attnum > 0 ORDER BY attnum`);
  return rows;
}
