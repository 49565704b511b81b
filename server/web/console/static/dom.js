// Everything reaches the page through these, as text nodes. The page's policy forbids parsing a string as HTML.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]>} properties
 * @param {Child[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  fill(made, ...children);
  return made;
}

/** @param {string} className @param {Child[]} children */
export const div = (className, ...children) => element('div', { className }, ...children);

/** @param {string} className @param {Child[]} children */
export const span = (className, ...children) => element('span', { className }, ...children);

/** @param {string} label @param {() => void} onclick */
export const button = (label, onclick) => element('button', { onclick }, label);

/** @param {keyof SVGElementTagNameMap} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  fill(made, ...children);
  return made;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
}

/** Leaves an unchanged text alone, and with it the user's selection. @param {Element} target @param {string} text */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @template {HTMLElement} T @param {string} id @param {new () => T} type */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} "${id}"`);
  return found;
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/** @param {import('./api.js').Problem} problem */
export function problemBox({ message, code, detail, hint, where }) {
  const heading = element('p', {}, element('strong', {}, message), code && element('code', {}, code));
  return div('problem', heading, ...[detail, hint, where].map((line) => line && element('p', {}, line)));
}
