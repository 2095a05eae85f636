/** The time that an agent has used in a turn. Waiting for the model to start, or for the referee, is not its doing. */
export class TurnClock {
  readonly #waitedMs: () => number;
  #origin: number;

  constructor(waitedMs: () => number) {
    this.#waitedMs = waitedMs;
    this.#origin = Date.now() - waitedMs();
  }

  chargedMs(): number {
    return Date.now() - this.#waitedMs() - this.#origin;
  }

  async pause<T>(work: Promise<T>): Promise<T> {
    const started = Date.now();
    const result = await work;
    this.#origin += Date.now() - started;
    return result;
  }
}
