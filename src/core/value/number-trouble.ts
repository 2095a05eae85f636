/** Why a number would not be the one that was written, or null when it would. */
export function numberTrouble(written: string, value: number): string | null {
  const digits = written.replace(/^[-+]/, '').replaceAll('_', '');
  if (/^0\d/.test(digits)) return 'would lose its leading zero as a number';
  if (!Number.isFinite(value)) return /\d/.test(digits) ? 'is too large for a number' : null;
  if (value === 0 && /^[\d.]*[1-9][\d.]*(e|$)/i.test(digits)) return 'is too small for a number';
  const size = Math.abs(value);
  const isInteger = /^(\d+|0[xob][\da-f]+)$/i.test(digits);
  const rounded = isInteger && digits !== String(size) && BigInt(digits) !== BigInt(size);
  return rounded ? `would be rounded to ${BigInt(value)} as a number` : null;
}
