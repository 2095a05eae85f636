import type { Outcome } from '#core/value/outcome.ts';
import type { Value } from '#core/value/value.ts';
import { STEPS_PER_MS, type Case, type Verifier } from '../verifier.ts';

const STEPS = { floor: 20_000, factor: 4 };
/** What one program may spend on all the fresh inputs of one job. A slow program gets fewer of them. */
const TOTAL_STEPS = 100_000_000;
const FEWEST_INPUTS = 12;
const DEADLINE_MS = 3_000;
/** An honest repair may need far more steps than the correct program. */
export const CANDIDATE_FLOOR = 200_000;

/** The steps that a program gets for a fresh input, given what it took on the fixtures. */
export function allowanceFor(cases: readonly Pick<Case, 'steps'>[]): number {
  return STEPS.floor + STEPS.factor * Math.max(0, ...cases.map(({ steps = 0 }) => steps));
}

export function affordable(wanted: number, allowance: number): number {
  return Math.min(wanted, Math.max(FEWEST_INPUTS, Math.floor(TOTAL_STEPS / allowance)));
}

export function deadlineFor(steps: number): number {
  return DEADLINE_MS + Math.min(60_000, Math.round(steps / STEPS_PER_MS));
}

/** What each source does on each input, in one isolate. */
export async function probe(
  verifier: Verifier,
  sources: string[],
  inputs: readonly Value[][],
  steps: number,
): Promise<Outcome[][]> {
  const calls = inputs.map((args) => ({ args, steps }));
  const deadlineMs = deadlineFor(steps * inputs.length);
  const observations = await verifier.observe(sources, calls, { deadlineMs });
  return observations.map((observed) => observed.map(({ outcome }) => outcome));
}
