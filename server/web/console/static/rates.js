const maxSamples = 40;
/** Rates are averaged over this many samples, so that a steady feed in batches looks steady. */
const smoothing = 3;

/** @type {Map<string, {at: number, rows: number}[]>} */
let samples = new Map();

/** Notes each part's count of rows. @param {Map<string, import('./catalog.js').Part>} parts */
export function sample(parts) {
  const at = performance.now();
  samples = new Map([...parts].map(([id, { rows }]) => {
    const before = (samples.get(id) ?? []).filter((old) => old.rows <= (rows ?? 0) && at - old.at < 60_000);
    return [id, rows === undefined ? [] : [...before.slice(1 - maxSamples), { at, rows }]];
  }));
}

/** Returns a part's rows a second, oldest first. @param {string} id */
export function ratesOf(id) {
  const list = samples.get(id) ?? [];
  return list.slice(1).map((now, i) => {
    const then = list[Math.max(0, i + 1 - smoothing)];
    return (1000 * (now.rows - then.rows)) / (now.at - then.at);
  });
}

/** @param {string} id */
export const rateOf = (id) => ratesOf(id).at(-1) ?? 0;
