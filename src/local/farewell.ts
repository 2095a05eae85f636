/** Requests for the moment that the server is told to stop, when the Worker may already be gone. */
export type Farewell = { url: string; method: string; headers: Record<string, string>; body: string }[];

const PATIENCE_MS = 2_000;

let farewell: Farewell | null = null;

/** Replaces the last farewell. It is said on Ctrl-C or SIGTERM, before whatever else those do. */
export function sayOnExit(requests: Farewell): void {
  for (const name of farewell ? [] : (['SIGINT', 'SIGTERM'] as const)) {
    const others = process.listeners(name);
    process.once(name, async () => {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      await Promise.allSettled((farewell ?? []).map(({ url, ...init }) => fetch(url, { ...init, signal })));
      for (const listener of others) process.on(name, listener);
      if (others.length > 0) process.emit(name, name);
      else process.kill(process.pid, name);
    });
    // Only now: a signal that is on its way is lost if, for a moment, nothing listens.
    for (const listener of others) process.off(name, listener);
  }
  farewell = requests;
}
