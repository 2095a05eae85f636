import type { Check, Tally } from '../receipt/heal-record.ts';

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

/** A known sum, beside which there may be spending that nobody can put a figure on. */
export function showSpent(usd: number | null, more: boolean): string {
  if (!more) return showUsd(usd);
  return usd ? `${showUsd(usd)} + unknown` : 'unknown';
}

export function showDuration(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1_000);
  return seconds < 60 ? `${(ms / 1_000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function showExit(exitCode: number | null): string {
  return exitCode === null ? 'ran out of time' : `exited with ${exitCode}`;
}

export function showTally(check: Check): string {
  const part = ({ total, failed }: Tally, name: string): string => `${total - failed}/${total} ${name}`;
  const parts = [part(check.visible, 'visible'), ...(check.hidden ? [part(check.hidden, 'hidden')] : [])];
  return `${parts.join(', ')} fixtures pass${check.difference ? ', but a fresh input fails' : ''}`;
}

/** A whole number. Not by `toLocaleString`, whose first call would cost each runner 10 ms. */
export function showCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}
