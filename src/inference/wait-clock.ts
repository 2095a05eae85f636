/** How often the proxy tells the ledger that a reply is still flowing. */
export const HEARTBEAT_MS = 500;

/** Silence in a reply past this is the provider stalling, not the model working. */
const SILENCE_MS = 2 * HEARTBEAT_MS;

/**
 * Adds up the time that a run spends waiting for its provider. It follows only the newest
 * request, so one that is never settled cannot stop the agent's clock for good.
 */
export class WaitClock {
  #total: number;
  #current: { id: number; startedAt: number; totalAtStart: number; waitingFrom: number } | null = null;

  constructor(total: number) {
    this.#total = total;
  }

  read(): number {
    return this.#total + Math.max(0, Date.now() - (this.#current?.waitingFrom ?? Infinity));
  }

  start(id: number): void {
    this.#total = this.read();
    this.#current = { id, startedAt: Date.now(), totalAtStart: this.#total, waitingFrom: Date.now() };
  }

  heard(id: number): void {
    if (this.#current?.id !== id) return;
    this.#total = this.read();
    this.#current.waitingFrom = Date.now() + SILENCE_MS;
  }

  /** All of a `wasted` request's time counts as waiting. */
  stop(id: number, wasted: boolean): void {
    if (this.#current?.id !== id) return;
    const { startedAt, totalAtStart } = this.#current;
    this.pause();
    if (wasted) this.#total = totalAtStart + Date.now() - startedAt;
  }

  pause(): void {
    this.#total = this.read();
    this.#current = null;
  }
}
