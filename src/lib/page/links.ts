import type { RunFilter, RunSummary } from '#core/api/runs.ts';

/** The list from which a receipt was opened. Its next and previous links stay inside that list. */
export type Via = 'gallery' | 'triage';
export type ListPlace = RunFilter & { via?: Via };

export function withQuery(path: string, query: object): string {
  const given = Object.entries(query).filter(([, value]) => value);
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export function galleryLink(filter: Record<string, string>): string {
  return withQuery('/gallery', filter);
}

export function runLink({ id, status }: RunSummary, place: ListPlace = {}): string {
  return status === 'ended' ? withQuery(`/receipts/${id}`, place) : `/runs/${id}`;
}

/** Whether only the server's own machine can open the address. */
export function isLoopback({ hostname }: URL): boolean {
  return /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(.*\.)?localhost)$/.test(hostname);
}
