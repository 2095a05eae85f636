/** How often the proxy tells the ledger that a reply is still flowing. */
export const HEARTBEAT_MS = 10_000;

/**
 * Adds up the time during which any of a run's requests is open. One that gives no sign of life for
 * longer than the proxy would wait stops counting, so a lost request cannot stop the agent's clock for good.
 */
export class WaitClock {
  readonly #open = new Map<number, { patienceMs: number; until: number }>();
  #total: number;
  #countedTo = Date.now();

  constructor(total: number) {
    this.#total = total;
  }

  read(): number {
    const now = Date.now();
    const until = Math.max(0, ...Array.from(this.#open.values(), (request) => request.until));
    this.#total += Math.max(0, Math.min(now, until) - this.#countedTo);
    this.#countedTo = now;
    return this.#total;
  }

  /** The requests that are open, and have not been lost. */
  get living(): number {
    return Array.from(this.#open.values()).filter(({ until }) => until > Date.now()).length;
  }

  start(id: number, patienceMs: number): void {
    this.read();
    this.#open.set(id, { patienceMs, until: Date.now() + patienceMs + HEARTBEAT_MS });
  }

  heard(id: number): void {
    const request = this.#open.get(id);
    if (request) this.start(id, request.patienceMs);
  }

  stop(id: number): void {
    this.read();
    this.#open.delete(id);
  }
}
