/** Requests for the moment that the server is told to stop, when the Worker may already be gone. */
export type ExitRequests = { url: string; method: string; headers: Record<string, string>; body: string }[];

const PATIENCE_MS = 2_000;

let pending: ExitRequests | null = null;

/** Replaces the last requests. They are sent on Ctrl-C or SIGTERM, before whatever else those do. */
export function sendOnExit(requests: ExitRequests): void {
  for (const name of pending ? [] : (['SIGINT', 'SIGTERM'] as const)) {
    const others = process.listeners(name);
    process.once(name, async () => {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      await Promise.allSettled((pending ?? []).map(({ url, ...init }) => fetch(url, { ...init, signal })));
      for (const listener of others) process.on(name, listener);
      if (others.length > 0) process.emit(name, name);
      else process.kill(process.pid, name);
    });
    // Only now: a signal that is on its way is lost if, for a moment, nothing listens.
    for (const listener of others) process.off(name, listener);
  }
  pending = requests;
}
