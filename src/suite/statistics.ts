import { mean, sum, variance } from 'simple-statistics';
import type { Pair, PassRates } from './types.ts';

/** One scenario's judged runs: those that ended HEALED or FAILED. */
export interface JudgedRuns {
  runs: number;
  healed: number;
}

const Z_95 = 1.959963984540054;

function wilson(rate: number, size: number): [low: number, high: number] {
  const pull = Z_95 ** 2 / size;
  const centre = (rate + pull / 2) / (1 + pull);
  const half = Math.sqrt(pull * (rate * (1 - rate) + pull / 4)) / (1 + pull);
  return [rate === 0 ? 0 : centre - half, rate === 1 ? 1 : centre + half];
}

/**
 * How many independent runs these are worth: their count over the design effect, which is the
 * variance between scenarios over the variance that independent runs would have.
 */
function effectiveRuns(samples: JudgedRuns[], total: number, rate: number): number {
  const count = samples.length;
  // Nothing here shows that repeats vary independently, so each scenario counts once.
  if (count === 1 || rate === 0 || rate === 1) return count;
  const squares = sum(samples.map(({ runs, healed }) => (healed - rate * runs) ** 2));
  const clustered = (count / (count - 1)) * (squares / total ** 2);
  const independent = (rate * (1 - rate)) / (total - 1);
  return Math.max(count, Math.min(total, (total * independent) / clustered));
}

/** The heal rate with its 95% interval, or null when no run was judged. */
export function healRate(all: JudgedRuns[]): { rate: number; interval: [number, number] } | null {
  const samples = all.filter(({ runs }) => runs > 0);
  if (samples.length === 0) return null;
  const total = sum(samples.map(({ runs }) => runs));
  const rate = sum(samples.map(({ healed }) => healed)) / total;
  return { rate, interval: wilson(rate, effectiveRuns(samples, total, rate)) };
}

/**
 * The mean of one shift in heal rate per scenario, with its 95% interval. A scenario counts once however
 * often it was repeated. Two scenarios are added for the interval, one won outright by each side, so that
 * a few which agree prove nothing: with one run a scenario, this is Bonett and Price's interval.
 */
export function pairedDifference(shifts: number[]): Pick<Pair, 'difference' | 'interval'> {
  if (shifts.length === 0) return { difference: null, interval: null };
  const padded = [...shifts, 1, -1];
  const [centre, half] = [mean(padded), Z_95 * Math.sqrt(variance(padded) / padded.length)];
  return {
    // Thirds that cancel must come to 0, and not to a rounding error with a sign.
    difference: Math.round(mean(shifts) * 1e12) / 1e12 || 0,
    interval: [Math.max(-1, centre - half), Math.min(1, centre + half)],
  };
}

/** The chance that k runs drawn without replacement all come from a group of `group`. */
function allFrom(group: number, runs: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, group - drawn) / (runs - drawn);
  return chance;
}

export function passRates(all: JudgedRuns[], k: number): PassRates | null {
  const samples = all.filter(({ runs }) => runs >= k);
  if (samples.length === 0) return null;
  return {
    k,
    any: mean(samples.map(({ runs, healed }) => 1 - allFrom(runs - healed, runs, k))),
    all: mean(samples.map(({ runs, healed }) => allFrom(healed, runs, k))),
    scenarios: samples.length,
  };
}
