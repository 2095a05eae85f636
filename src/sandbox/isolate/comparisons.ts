import type { Observation } from '../types.ts';

const { abs } = Math;

/** Keeps the closest operands of each comparison that `watchComparisons` has wrapped. */
export class Comparisons {
  #closest: Map<number, [place: number, left: number, right: number]> | undefined;

  constructor(step: () => void) {
    const lefts: unknown[] = [];
    Object.assign(step, {
      left: (place: number, left: unknown) => (lefts[place] = left),
      right: (place: number, right: unknown) => (this.#note(place, lefts[place], right), right),
    });
  }

  report(): Pick<Observation, 'compared'> {
    return this.#closest ? { compared: [...this.#closest.values()] } : {};
  }

  #note(place: number, left: unknown, right: unknown): void {
    if (typeof left !== 'number' || typeof right !== 'number') return;
    const known = this.#closest?.get(place);
    if (abs(left - right) < (known ? abs(known[1] - known[2]) : Infinity))
      (this.#closest ??= new Map()).set(place, [place, left, right]);
  }
}
