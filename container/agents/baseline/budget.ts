import type { Report, Stop } from '#core/value/outcome.ts';

/** A short source with a few fixtures costs one point. It is below the referee's cap on candidates. */
const POINTS = 4_000;
const FIXTURES_PER_POINT = 20;
/** Length counts, but so gently that the longest source still gets some two hundred tries. */
const CHARS_PER_POINT = 10_000;
/** A runaway uses its whole step budget, and one that brings its isolate down has the batch run again. */
const STOP_POINTS: Partial<Record<Stop, number>> = {
  steps: 8,
  stack: 8,
  pending: 40,
  memory: 1_000,
  timeout: 2_000,
};

/** Bounds the search by counting its work. It never reads a clock, so load does not shorten a search. */
export class Budget {
  /** Sources sent to the referee. */
  tried = 0;
  #spent = 0;

  /** Whether this many more candidates, at the average cost so far, fit within a share of the whole. */
  allows(count: number, share: number): boolean {
    return this.#spent + count * (this.tried > 0 ? this.#spent / this.tried : 1) <= share * POINTS;
  }

  charge(source: string, { total, failures }: Report): void {
    const outcome = failures[0]?.actual;
    const size = Math.max(1, total / FIXTURES_PER_POINT + source.length / CHARS_PER_POINT);
    this.tried++;
    this.#spent += size + (outcome?.status === 'stopped' ? (STOP_POINTS[outcome.cause] ?? 0) : 0);
  }
}
