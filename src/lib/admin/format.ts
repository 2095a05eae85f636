import { showDuration } from '#core/terminal.ts';
import { withQuery } from '#lib/gallery/links.ts';

export function showCount(count: number): string {
  return count.toLocaleString('en');
}

export function showMs(ms: number | null): string {
  return ms === null ? '–' : showDuration(ms).replace(/\.0(?= s)| 0 s$/, '');
}

export function showDay(day: string | number): string {
  return new Date(day).toLocaleDateString('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
}

export function galleryLink(filter: Record<string, string>): string {
  return withQuery('/gallery', filter);
}
