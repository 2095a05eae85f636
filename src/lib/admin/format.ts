import { showDuration } from '#core/terminal.ts';
import { showTime as showIsoTime } from '#lib/components/format.ts';
import { withQuery } from '#lib/gallery/links.ts';

export function showCount(count: number): string {
  return count.toLocaleString('en');
}

/** Sums under a dollar keep two significant digits, as a run may cost a fraction of a cent. */
export function showUsd(usd: number): string {
  const precision = usd > 0 && usd < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return usd.toLocaleString('en', { style: 'currency', currency: 'USD', ...precision });
}

export function showMs(ms: number | null): string {
  return ms === null ? '–' : showDuration(ms).replace(/\.0(?= s)| 0 s$/, '');
}

/** Only a clean record rounds to 100%. */
export function showRate(rate: number | null): string {
  return rate === null ? '–' : `${Math.min(Math.round(rate * 1_000), rate < 1 ? 999 : 1_000) / 10}%`;
}

export function showDay(day: string | number): string {
  return new Date(day).toLocaleDateString('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
}

export function showTime(time: string | number): string {
  return showIsoTime(new Date(time).toISOString());
}

export function galleryLink(filter: Record<string, string>): string {
  return withQuery('/gallery', filter);
}
