/** @import {Column, Frame, Heading, Row, Values} from './api.js' */

/** How many rows of a live result a chart follows over time, and for how many moments. */
export const maxSeries = 8;
const maxMoments = 1500;

/** The rows that the page holds of one statement. The server bounds them. */
export class Result {
  /** @type {Map<number, Row>} */
  #byId = new Map();
  /** In the query's order. @type {Row[]} */
  rows = [];
  /** The first rows of a live result, as they were at each change. @type {{at: number, rows: Row[]}[]} */
  moments = [];
  /** The number of rows, with those that are not held. */
  total = 0;
  cut = false;

  /** @param {Heading} heading */
  constructor({ columns, live }) {
    this.columns = columns;
    this.live = live;
  }

  /** @param {Values[]} rows */
  append(rows) {
    for (const values of rows) this.rows.push({ id: this.total++, key: '', values });
  }

  /** @param {Frame} frame */
  apply({ changed, removed, total }) {
    for (const id of removed) this.#byId.delete(id);
    for (const row of changed) this.#byId.set(row.id, row);
    const direction = this.live === 'tail' ? -1 : 1;
    this.rows = [...this.#byId.values()].sort((a, b) => compareText(a.key, b.key) || direction * (a.id - b.id));
    this.total = total;
    if (this.live === 'result') {
      const rows = this.rows.slice(0, maxSeries).map((row) => ({ ...row, values: row.values.map(brief) }));
      this.moments = [...this.moments.slice(1 - maxMoments), { at: Date.now(), rows }];
    }
  }
}

/** Copies the start of a long value, since a slice would keep all of it alive. @param {string | null} value */
const brief = (value) => (value && value.length > 100 ? [...value.slice(0, 100)].join('') : value);

/** @param {string} a @param {string} b */
export const compareText = (a, b) => Number(a > b) - Number(a < b);

/** @param {Column} column */
export const isNumeric = (column) => column.category === 'N';

/** @param {Column} column */
export const isMoment = (column) => /^(date|timestamp)/.test(column.type) && column.category === 'D';

/** Returns a number as itself and a time as milliseconds, or NaN. A time with no zone is read as local. @param {Column} column @param {string | null} value */
export function magnitude(column, value) {
  if (value === null) return NaN;
  if (!isMoment(column)) return Number(value);
  return Date.parse(value.length === 10 ? `${value}T00:00` : value.replace(' ', 'T').replace(/[+-]\d\d$/, '$&:00'));
}
