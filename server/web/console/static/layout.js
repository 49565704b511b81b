/** @import {Part} from './catalog.js' */

export const box = { width: 196, height: 76 };
const pitch = { x: box.width + 72, y: box.height + 20 };

/** @typedef {{x: number, y: number}} Place */

/**
 * Puts each part in a column to the right of its sources, as level with them as there is room. An edge that
 * passes a column gets a lane there, so that it runs behind no part.
 * @param {Map<string, Part>} parts
 */
export function layOut(parts) {
  const depths = depthsOf(parts);
  /** @typedef {{id?: string, after: Slot[], size: number} & Place} Slot */
  /** @type {Slot[][]} */
  const columns = Array.from({ length: Math.max(...depths.values()) + 1 }, () => []);
  /** @type {Map<string, Slot>} */
  const slots = new Map();
  /** Returns a part's own slot, or its lane in a later column. @param {string} id @param {number} column @returns {Slot} */
  const slotOf = (id, column) => {
    const own = column === depths.get(id);
    let slot = slots.get(`${column} ${id}`);
    if (!slot) {
      const after = (own ? sourcesOf(parts, id) : [id]).map((source) => slotOf(source, column - 1));
      slot = { id: own ? id : undefined, after, size: own ? pitch.y : 24, x: column * pitch.x, y: 0 };
      slots.set(`${column} ${id}`, slot);
      columns[column].push(slot);
    }
    return slot;
  };
  for (const [id, depth] of [...depths].sort((a, b) => b[1] - a[1])) slotOf(id, depth);

  const level = (/** @type {Slot} */ { after }) => (after.length ? after.reduce((total, { y }) => total + y, 0) / after.length : 0);
  let bottom = 0;
  for (const column of columns) {
    let free = (box.height - pitch.y) / 2;
    for (const slot of column.sort((a, b) => level(a) - level(b))) {
      slot.y = Math.max(level(slot), free + slot.size / 2);
      free = slot.y + slot.size / 2;
      bottom = Math.max(bottom, slot.y + (slot.id ? box.height / 2 : 0));
    }
  }

  /** @param {Slot} slot @returns {Place[]} */
  const route = (slot) => (slot.id ? [slot] : [...route(slot.after[0]), slot]);
  const placed = columns.flat().flatMap(({ id, x, y, after }) => (id ? [{ id, x, y, after }] : []));
  return {
    width: (columns.length - 1) * pitch.x + box.width,
    height: bottom,
    places: placed.map(({ id, x, y }) => ({ id, x, y: y - box.height / 2 })),
    edges: placed.flatMap((to) => sourcesOf(parts, to.id).map((from, i) => ({ from, to: to.id, path: pathThrough([...route(to.after[i]), to]) }))),
  };
}

/** @param {Map<string, Part>} parts @param {string} id */
const sourcesOf = (parts, id) => parts.get(id)?.sources.filter((source) => parts.has(source)) ?? [];

/** The server refuses cycles, so each part has a depth. @param {Map<string, Part>} parts */
function depthsOf(parts) {
  /** @type {Map<string, number>} */
  const depths = new Map();
  /** @param {string} id @returns {number} */
  const depthOf = (id) => {
    const depth = depths.get(id) ?? Math.max(-1, ...sourcesOf(parts, id).map(depthOf)) + 1;
    depths.set(id, depth);
    return depth;
  };
  for (const id of parts.keys()) depthOf(id);
  return depths;
}

/** @param {Place[]} places */
function pathThrough(places) {
  return places.slice(1).map((to, i) => {
    const [x, y] = [places[i].x + box.width, places[i].y];
    const middle = (x + to.x) / 2;
    return `${i ? 'L' : 'M'}${x},${y} C${middle},${y} ${middle},${to.y} ${to.x},${to.y}`;
  }).join(' ');
}
