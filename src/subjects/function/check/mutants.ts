import { eachAtOnce } from '#core/at-once.ts';
import { LIMITS } from '#core/limits.ts';
import { seededRandom, shuffled } from '#core/random.ts';
import type { Survivor } from '#core/scenario/check.ts';
import { batchesOf } from '#faults/mutate/batches.ts';
import type { Mutant } from '#faults/mutate/index.ts';
import type { Case, Verifier } from '../verifier.ts';

/** The characters of all the mutants that one check runs. A very long reference is scored on a sample. */
const MOST_CHARS = 8_000_000;
/** These catch most mutants, so that a long list of fixtures is run on only a few. */
const FIRST_FIXTURES = 32;
/** Cloudflare allows a request four isolates at a time, and the search for a fault takes one. */
const BATCHES_AT_ONCE = 3;

export function sampleOf(mutants: Mutant[], reference: string): Mutant[] {
  const sample = new Set(shuffled(mutants, seededRandom(1)).slice(0, MOST_CHARS / reference.length));
  return mutants.filter((mutant) => sample.has(mutant));
}

export async function survivorsOf(verifier: Verifier, mutants: Mutant[], cases: Case[]): Promise<Mutant[]> {
  let alive = mutants;
  for (const some of [cases.slice(0, FIRST_FIXTURES), cases.slice(FIRST_FIXTURES)]) {
    if (some.length === 0) break;
    const passing = new Set<Mutant>();
    await eachAtOnce([...batchesOf(alive, LIMITS.candidatesPerBatch)], BATCHES_AT_ONCE, async (batch) => {
      const sources = batch.map(({ source }) => source);
      const reports = await verifier.screen(sources, some);
      batch.forEach((mutant, at) => reports[at]?.failed.length === 0 && passing.add(mutant));
    });
    alive = alive.filter((mutant) => passing.has(mutant));
  }
  return alive;
}

export function describeSurvivor(reference: string, { kind, description, source }: Mutant): Survivor {
  const [before, after] = [reference.split(/\r?\n/), source.split(/\r?\n/)];
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest - 1 && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const changed = (lines: string[]): string => lines.slice(head, lines.length - tail).join('\n');
  return { kind, line: head + 1, description, before: changed(before), after: changed(after) };
}
