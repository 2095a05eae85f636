import { refreshAll } from '$app/navigation';
import { navigating } from '$app/state';
import { call, explain } from './api.ts';

export const POLL_MS = 2_000;

/** Repeats `work` while the page is in view and `everyMs` is not null. `problem` says why the last try failed. */
export function poll(everyMs: () => number | null, work: () => Promise<unknown>): { problem: string } {
  const state = $state({ problem: '' });
  const pause = $derived(everyMs());
  let working = false;

  async function once(): Promise<void> {
    if (working || document.hidden || navigating.to) return;
    working = true;
    state.problem = await work().then(() => '', explain);
    working = false;
  }

  $effect(() => {
    if (pause === null) return;
    const timer = setInterval(once, pause);
    return () => clearInterval(timer);
  });
  return state;
}

/** Keeps the page's data fresh for as long as something in it is under way. */
export function refreshWhile(underWay: () => boolean): void {
  poll(
    () => (underWay() ? POLL_MS : null),
    async () => {
      // A refresh that fails replaces the page with an error, so sit out a restart of the server.
      await call('GET', '/health');
      if (!navigating.to) await refreshAll();
    },
  );
}

export function refreshUntilEnded(listed: () => { status: string }[]): void {
  refreshWhile(() => listed().some(({ status }) => status !== 'ended'));
}
