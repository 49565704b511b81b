// Enough of SQL's spelling to colour a text and find its clauses. Only the server parses it.

import { element, span } from './dom.js';

const keywords = new Set(`add alert all alter and any as asc begin between by call cascade case cast changes close column commit copy create
  cross default delete desc distinct drop else emit end except exists explain export false fetch filter for from full grant group having
  if ilike in index inner insert intersect interval into is join key lateral left like limit listen materialized not null nulls offset on
  open or order outer over partition policy primary references refresh replace returning revoke right role rollback select set show stream
  subscribe table target then to true truncate union unique update using values view when where window with`.split(/\s+/));

const pattern = new RegExp([
  /(?<comment>--.*|\/\*)/,
  /(?<string>[eE]'(?:[^'\\]|\\[^]|'')*'?|'(?:[^']|'')*'?|\$(?<tag>[A-Za-z_]\w*|)\$[^]*?(?:\$\k<tag>\$|$))/,
  /(?<quoted>"(?:[^"]|"")*"?)/,
  /(?<number>\d[\d_]*\.?\d*(?:[eE][+-]?\d+)?)/,
  /(?<word>[A-Za-z_\x80-\uffff][\w$\x80-\uffff]*)/,
  /(?<space>\s+)/,
  /(?<sign>[^])/,
].map((part) => part.source).join('|'), 'y');

/** @typedef {{kind: string, text: string, start: number}} Token */

/** @param {string} sql @returns {Generator<Token>} */
function* tokens(sql) {
  for (let start = 0; start < sql.length;) {
    pattern.lastIndex = start;
    let [kind, text] = Object.entries(pattern.exec(sql)?.groups ?? {}).find(([, found]) => found) ?? ['sign', sql[start]];
    if (text === '/*') text = blockComment(sql.slice(start));
    if (kind === 'word' && keywords.has(text.toLowerCase())) kind = 'keyword';
    yield { kind, text, start };
    start += text.length;
  }
}

/** Returns the comment that starts a text. Comments nest. @param {string} text */
function blockComment(text) {
  let depth = 0;
  for (const match of text.matchAll(/\/\*|\*\//g)) {
    depth += match[0] === '/*' ? 1 : -1;
    if (depth === 0) return text.slice(0, match.index + 2);
  }
  return text;
}

/** Longer texts stay plain, so that typing stays quick. */
const maxColored = 50_000;

/** Returns a text in colour, with a mark on the token at an index. @param {string} sql */
export function colored(sql, fault = -1) {
  const nodes = document.createDocumentFragment();
  let end = 0;
  for (const { kind, text, start } of tokens(sql)) {
    if (start > maxColored && start > fault) break;
    if (start <= fault && fault < start + text.length) nodes.append(sql.slice(end, start), element('mark', {}, text));
    else if (start <= maxColored) nodes.append(['keyword', 'string', 'number', 'comment'].includes(kind) ? span(kind, text) : text);
    else continue;
    end = start + text.length;
  }
  nodes.append(sql.slice(end));
  if (fault >= sql.length) nodes.append(element('mark', {}, '\u00a0'));
  return nodes;
}

/** Splits a live query into what a view can keep, and the ORDER BY and LIMIT that it cannot. @param {string} sql */
export function splitQuery(sql) {
  const words = [...tokens(sql)].filter(({ kind, text }) => kind !== 'space' && kind !== 'comment' && text !== ';');
  if (words[0]?.text.toLowerCase() === 'subscribe') words.shift();
  let depth = 0;
  const at = words.findIndex(({ text }, i) => {
    depth += Number(text === '(') - Number(text === ')');
    return depth === 0 && /^(order|limit|offset|fetch)$/i.test(text) && !/^(as|\.)$/i.test(words[i - 1]?.text);
  });
  /** @param {Token[]} part */
  const textOf = (part) => (part.length ? sql.slice(part[0].start, part[part.length - 1].start) + part[part.length - 1].text : '');
  return at < 0 ? { body: textOf(words), ending: '' } : { body: textOf(words.slice(0, at)), ending: textOf(words.slice(at)) };
}
