import { showDuration } from '#core/text/figures.ts';

export function showMs(ms: number | null): string {
  return ms === null ? '–' : showDuration(ms).replace(/\.0(?= s)| 0 s$/, '');
}

export function showDay(day: string | number): string {
  return new Date(day).toLocaleDateString('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
}
