/** Only a clean record rounds to 100%. */
export function showRate(rate: number | null | undefined): string {
  if (typeof rate !== 'number') return '–';
  return `${Math.min(Math.round(rate * 1_000), rate < 1 ? 999 : 1_000) / 10}%`;
}

/** Sums under ten cents keep two significant digits, as a run may cost a fraction of a cent. */
export function showUsd(usd: number | null): string {
  if (usd === null) return 'unknown';
  const precision = usd > 0 && usd < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return usd.toLocaleString('en', { style: 'currency', currency: 'USD', ...precision });
}
