const whole = new Intl.NumberFormat('en');
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** @param {number} n */
export const exact = (n) => whole.format(n);

/** @param {number} n */
export const short = (n) => compact.format(n);

/** @param {number} n @param {string} noun */
export const counted = (n, noun, format = exact) => `${format(n)} ${noun}${n === 1 ? '' : 's'}`;

/** @param {number} n */
export function bytes(n) {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(n, 1)) / 10), units.length - 1);
  return `${(n / 1024 ** power).toFixed(power && 1)} ${units[power]}`;
}

/** @param {string} text @param {number} length */
export const clipped = (text, length) => (text.length > length ? text.slice(0, length) + '…' : text);
