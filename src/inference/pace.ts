import type { Patience } from './patience.ts';

const LEAST_GAP_MS = 250;
const LONGEST_GAP_MS = 4_000;

/**
 * The turns that all runs take at one model. While it answers, nobody waits. Once it says that it is
 * busy, requests go one by one in the order that they came, further apart with each refusal and
 * closer with each answer. Only times are shared: workerd lets no request wake another.
 */
export class Pace {
  #gapMs = 0;
  #nextTurnAt = 0;
  #pausedUntil = 0;
  #waiting = 0;

  async takeTurn(patience: Patience): Promise<void> {
    this.#waiting++;
    try {
      await this.#queue(patience);
    } finally {
      // The turns of requests that have left must not pile up before those still to come.
      const latest = Math.max(Date.now(), this.#pausedUntil) + this.#waiting-- * LONGEST_GAP_MS;
      this.#nextTurnAt = Math.min(this.#nextTurnAt, latest);
    }
  }

  async #queue(patience: Patience): Promise<void> {
    for (;;) {
      const at = Math.max(Date.now(), this.#nextTurnAt, this.#pausedUntil);
      this.#nextTurnAt = at + this.#gapMs;
      if (at > Date.now()) await patience.sleep(at - Date.now());
      if (this.#pausedUntil <= at) return;
    }
  }

  /** `waitMs` is how long the provider asked to be left alone, if it said. */
  refused(waitMs: number | null): void {
    // Requests that were sent together are refused together, and that is one piece of news.
    if (Date.now() >= this.#pausedUntil) {
      const gapMs = waitMs === null ? this.#gapMs * 2 : this.#gapMs;
      this.#gapMs = Math.min(Math.max(gapMs, LEAST_GAP_MS), LONGEST_GAP_MS);
    }
    this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + (waitMs ?? LEAST_GAP_MS));
    if (waitMs === null) this.#nextTurnAt = Math.max(this.#nextTurnAt, Date.now() + this.#gapMs);
  }

  answered(): void {
    this.#gapMs = this.#gapMs > LEAST_GAP_MS ? this.#gapMs / 2 : 0;
  }
}

// The pages' bundle has its own copy of this module, and its code runs must queue with the Worker's runs.
const paces = ((globalThis as { moltPaces?: Map<string, Pace> }).moltPaces ??= new Map());

/** Providers set their limits for each model apart. */
export function paceOf(model: string): Pace {
  const pace = paces.get(model) ?? new Pace();
  paces.set(model, pace);
  return pace;
}
