import { refreshAll } from '$app/navigation';
import { navigating } from '$app/state';
import type { RunSummary } from '#core/run-request.ts';

const REFRESH_MS = 2_000;

/** Keeps the page's data fresh for as long as one of its runs has not ended. */
export function refreshWhile(runs: () => RunSummary[]): void {
  $effect(() => {
    if (runs().every(({ status }) => status === 'ended')) return;
    const timer = setInterval(async () => {
      if (document.hidden || navigating.to) return;
      // A refresh that fails replaces the page with an error, so sit out a restart of the server.
      const health = await fetch('/health').catch(() => null);
      if (health?.ok && !navigating.to) await refreshAll();
    }, REFRESH_MS);
    return () => clearInterval(timer);
  });
}
