import pMap from 'p-map';
import { LIMITS } from '#core/limits.ts';
import { seededRandom, shuffled } from '#core/random.ts';
import type { Survivor } from '#core/scenario/check.ts';
import { batchesOf } from '#faults/mutate/batches.ts';
import type { Mutant } from '#faults/mutate/index.ts';
import type { Case, Verifier } from '../verifier.ts';

/** The characters of all the mutants that one check runs. A very long reference is scored on a sample. */
const MOST_CHARS = 8_000_000;
/** Likewise for the characters of the fixtures, which each mutant may be given. */
const MOST_FIXTURE_CHARS = 400_000_000;
/** The first short fixtures catch most mutants, so that long ones, or a long list, are run on only a few. */
const FIRST = { fixtures: 32, chars: 5_000 };
/** Cloudflare allows a request four isolates at a time, and the search for a fault takes one. */
const BATCHES_AT_ONCE = 3;
/** With a reference or fixtures of more characters, each batch takes much memory, so they take turns. */
const HEAVY = { reference: 20_000, fixtures: 200_000 };

const charsOf = (value: unknown): number => JSON.stringify(value).length;

export function sampleOf(mutants: Mutant[], reference: string, fixtures: Case[]): Mutant[] {
  const most = Math.min(MOST_CHARS / reference.length, MOST_FIXTURE_CHARS / charsOf(fixtures));
  const sample = new Set(shuffled(mutants, seededRandom(1)).slice(0, most));
  return mutants.filter((mutant) => sample.has(mutant));
}

export async function survivorsOf(
  verifier: Verifier,
  mutants: Mutant[],
  reference: string,
  cases: Case[],
): Promise<Mutant[]> {
  const first = new Set(cases.filter((each) => charsOf(each) <= FIRST.chars).slice(0, FIRST.fixtures));
  let alive = mutants;
  for (const some of [[...first], cases.filter((each) => !first.has(each))]) {
    if (some.length === 0) continue;
    const passing = new Set<Mutant>();
    const atOnce = reference.length > HEAVY.reference || charsOf(some) > HEAVY.fixtures ? 1 : BATCHES_AT_ONCE;
    const screen = async (batch: Mutant[]): Promise<void> => {
      const sources = batch.map(({ source }) => source);
      const reports = await verifier.screen(sources, some);
      batch.forEach((mutant, at) => reports[at]?.failed.length === 0 && passing.add(mutant));
    };
    await pMap(batchesOf(alive, LIMITS.candidatesPerBatch), screen, { concurrency: atOnce });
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
