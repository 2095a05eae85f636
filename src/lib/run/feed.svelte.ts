import { watchRun } from '#client/watch.ts';
import type { RunEvent } from '#core/receipt/events.ts';

/** Events that come within this time are drawn together, since a late viewer gets thousands at once. */
const BATCH_MS = 40;
/** With the waits between them, about five minutes. */
const MOST_RECONNECTIONS = 100;

/** A run's events so far, in the browser. */
export class Feed {
  events = $state.raw<RunEvent[]>([]);
  connection = $state<'connecting' | 'open' | 'reconnecting' | 'lost'>('connecting');

  /** Returns the function that stops following. */
  follow(id: string): () => void {
    const leaving = new AbortController();
    const batch: RunEvent[] = [];
    let failures = 0;
    void watchRun(location.origin, id, {
      signal: leaving.signal,
      connect: (url) => {
        const socket = new WebSocket(url);
        socket.addEventListener('open', () => {
          this.connection = 'open';
          failures = 0;
        });
        return socket;
      },
      onEvent: (event) => {
        if (batch.push(event) === 1)
          setTimeout(() => (this.events = this.events.concat(batch.splice(0))), BATCH_MS);
      },
      retry: () => {
        this.connection = ++failures < MOST_RECONNECTIONS ? 'reconnecting' : 'lost';
        return this.connection !== 'lost';
      },
    });
    return () => leaving.abort();
  }
}
