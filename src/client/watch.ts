import type { RunEvent } from '#core/receipt/events.ts';

export interface WatchOptions {
  onEvent(event: RunEvent): void;
  /** Asked after each lost connection, with the count of those since the last event. False gives up. */
  retry(failures: number): boolean | Promise<boolean>;
  /** Opens the socket, with whatever credentials the platform needs. */
  connect(url: string): WebSocket;
  signal?: AbortSignal;
}

/** Delivers each of a run's events once, across reconnections. Resolves to whether the verdict came. */
export async function watchRun(
  baseUrl: string,
  id: string,
  { onEvent, retry, connect, signal }: WatchOptions,
): Promise<boolean> {
  let after = 0;
  for (let failures = 1; !signal?.aborted; failures++) {
    const socket = connect(
      `${baseUrl.replace(/^http/, 'ws')}/ws/loop?run=${encodeURIComponent(id)}&after=${after}`,
    );
    const ended = await new Promise<boolean>((resolve) => {
      socket.addEventListener('message', ({ data }) => {
        const event = JSON.parse(data as string) as RunEvent;
        after = event.seq;
        failures = 1;
        onEvent(event);
        if (event.type === 'verdict') resolve(true);
      });
      for (const type of ['close', 'error']) socket.addEventListener(type, () => resolve(false));
      signal?.addEventListener('abort', () => resolve(false));
    });
    socket.close();
    if (ended) return true;
    if (signal?.aborted || !(await retry(failures))) break;
    await new Promise((resolve) => setTimeout(resolve, Math.min(250 * failures, 3_000)));
  }
  return false;
}
