import { byId, element, fill, typed } from './dom.js';
import { clipped } from './format.js';
import { colored } from './sqltext.js';

const input = typed('text', HTMLTextAreaElement);
const backdrop = byId('colored');
const picker = typed('history', HTMLSelectElement);
const maxHistory = 30;

/** @type {string[]} */
let history = [];

function paint(fault = -1) {
  fill(backdrop, colored(input.value, fault), '\n');
  backdrop.scrollTop = input.scrollTop;
}

/** A browser may write its storage to disk, so a text that may hold a password stays out of it. @param {string} sql */
const mayKeep = (sql) => sql.length < 50_000 && !/password/i.test(sql);

function changed() {
  paint();
  sessionStorage.setItem('draft', mayKeep(input.value) ? input.value : '');
}

function listHistory() {
  const options = history.map((sql) => element('option', {}, clipped(sql.replace(/\s+/g, ' '), 80)));
  fill(picker, element('option', { hidden: true }, 'History'), ...options);
  picker.selectedIndex = 0;
  picker.disabled = history.length === 0;
}

/** @param {string} sql */
export function remember(sql) {
  if (!sql.trim() || !mayKeep(sql)) return;
  history = [sql, ...history.filter((other) => other !== sql)].slice(0, maxHistory);
  sessionStorage.setItem('history', JSON.stringify(history));
  listHistory();
}

/** Replaces the text, which goes to the history, and selects a word of the new one. @param {string} sql */
export function write(sql, selected = '') {
  remember(input.value);
  input.value = sql;
  changed();
  input.focus();
  if (selected) input.setSelectionRange(sql.indexOf(selected), sql.indexOf(selected) + selected.length);
}

export const focus = () => input.focus();

/** Returns the selection, or else the whole text, with a way to mark an index in it. */
export function take(whole = false) {
  paint();
  const { value, selectionStart, selectionEnd } = input;
  const [start, end] = whole || selectionStart === selectionEnd ? [0, value.length] : [selectionStart, selectionEnd];
  return {
    sql: value.slice(start, end),
    /** @param {number} index */
    mark(index) {
      if (input.value !== value) return;
      paint(start + index);
      input.scrollTop = (backdrop.querySelector('mark')?.offsetTop ?? 0) - input.clientHeight / 2;
    },
  };
}

export function start() {
  input.value = sessionStorage.getItem('draft') ?? '';
  history = JSON.parse(sessionStorage.getItem('history') ?? '[]');
  input.oninput = changed;
  input.onscroll = () => (backdrop.scrollTop = input.scrollTop);
  picker.onchange = () => {
    write(history[picker.selectedIndex - 1]);
    listHistory();
  };
  listHistory();
  paint();
}
