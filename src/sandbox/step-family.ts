import type { Reason } from '#core/receipt/verdict.ts';

const TICK_MS = 50;
/** Waiting for the host is free, but not for ever. */
const LONGEST_MS = 600_000;

/** What a step shares with the children that it spawns: one clock, and one record of what the host refused. */
export class Family {
  spawns = 0;
  hostCalls = 0;
  over = false;
  /** Resolves when the time is up. */
  readonly expired: Promise<void>;
  readonly #refusals = new Map<string, Reason>();
  readonly #timer: ReturnType<typeof setInterval>;
  #waits = 0;

  /** The clock counts ticks, so that a busy machine slows it along with the step. */
  constructor(deadlineMs: number) {
    const { promise, resolve } = Promise.withResolvers<undefined>();
    this.expired = promise;
    let usedMs = 0;
    let totalMs = 0;
    this.#timer = setInterval(() => {
      totalMs += TICK_MS;
      if (this.#waits === 0) usedMs += TICK_MS;
      if (usedMs <= deadlineMs && totalMs <= LONGEST_MS) return;
      this.end();
      resolve(undefined);
    }, TICK_MS);
  }

  /** Returns the error to throw into the step. */
  refuse(reason: Reason, message: string): Error {
    if (reason !== 'runtime') this.#refusals.set(message, reason);
    return new Error(message);
  }

  /** An error's text alone proves nothing: it must carry a refusal that the host really made. */
  reasonFor(error: string): Reason {
    return [...this.#refusals].find(([message]) => error.includes(message))?.[1] ?? 'runtime';
  }

  async waitFor<T>(work: Promise<T>): Promise<T> {
    this.#waits++;
    return work.finally(() => this.#waits--);
  }

  end(): void {
    this.over = true;
    clearInterval(this.#timer);
  }
}

/**
 * The isolates that a step's descendants may have at a time. A child takes at once all that it
 * could ever need, so none that has started waits on a sibling, and they cannot deadlock.
 */
export class Room {
  #free: number;
  readonly #queue: { size: number; enter(): void }[] = [];

  constructor(size: number) {
    this.#free = size;
  }

  async use<T>(size: number, work: () => Promise<T>): Promise<T> {
    await new Promise<void>((enter) => {
      this.#queue.push({ size, enter });
      this.#admit();
    });
    return work().finally(() => {
      this.#free += size;
      this.#admit();
    });
  }

  #admit(): void {
    for (let next = this.#queue[0]; next && next.size <= this.#free; next = this.#queue[0]) {
      this.#free -= next.size;
      this.#queue.shift()?.enter();
    }
  }
}
