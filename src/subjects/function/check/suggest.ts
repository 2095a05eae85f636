import type { Outcome } from '#core/value/outcome.ts';
import type { ScenarioCheck } from '#core/scenario/check.ts';
import { expectationOf, type Fixture } from '#core/scenario/scenario.ts';
import { valueSchema } from '#core/value/schema.ts';
import type { Value } from '#core/value/value.ts';
import { batchesOf } from '#faults/mutate/batches.ts';
import type { Mutant } from '#faults/mutate/index.ts';
import { keyOf, Neighbours, simplestFirst } from '../neighbours/index.ts';
import { affordable, allowanceFor, probe } from '../neighbours/probe.ts';
import { onlyValid } from '../neighbours/valid.ts';
import { meets, type Case, type Verifier } from '../verifier.ts';

const INPUTS = { familiar: 120, unfamiliar: 60 };
const MOST_SURVIVORS = 100;
const MOST_SUGGESTIONS = 10;
/** A longer fixture is not one that an author can read and vouch for. */
const MOST_CHARS = 2_000;

function fixtureFor(args: Value[], outcome: Outcome): Fixture[] {
  if (JSON.stringify([args, outcome]).length > MOST_CHARS) return [];
  if (outcome.status === 'returned')
    return valueSchema.safeParse(outcome.value).success ? [{ args, expect: outcome.value }] : [];
  // A TypeError is nearly always an accident of the reference, which no task asks for.
  return outcome.status === 'threw' && outcome.name !== 'TypeError' && !outcome.accident
    ? [{ args, throws: true }]
    : [];
}

/** A few fixtures, with the reference's answers, that between them catch as many survivors as can be found. */
export async function suggestFixtures(
  verifier: Verifier,
  reference: string,
  survivors: Mutant[],
  { all, visible }: Record<'all' | 'visible', Case[]>,
  valid: string | undefined,
): Promise<ScenarioCheck['suggestions']> {
  if (survivors.length === 0) return [];
  const steps = allowanceFor(visible);
  const neighbours = new Neighbours(visible, verifier.seed);
  const origins = visible.map(({ args }) => args);
  const existing = new Set(all.map(({ args }) => keyOf(args)));
  const fresh = (['familiar', 'unfamiliar'] as const)
    .flatMap((sort) => neighbours[sort](origins, affordable(INPUTS[sort], steps)))
    .filter((args) => !existing.has(keyOf(args)));
  const allowed = await onlyValid(
    verifier,
    valid,
    fresh.map((args) => ({ args })),
  );
  const inputs = allowed.map(({ args }) => args);
  const [answers = []] = await probe(verifier, [reference], inputs, steps);
  const fixtures = simplestFirst(inputs.flatMap((args, at) => fixtureFor(args, answers[at] as Outcome)));

  const calls = fixtures.map(({ args }) => args);
  let left: Outcome[][] = [];
  for (const batch of batchesOf(survivors.slice(0, MOST_SURVIVORS), MOST_SURVIVORS)) {
    const sources = batch.map(({ source }) => source);
    left.push(...(await probe(verifier, sources, calls, 2 * steps)));
  }

  const suggestions: ScenarioCheck['suggestions'] = [];
  while (suggestions.length < MOST_SUGGESTIONS) {
    const options = fixtures.map((fixture, at) => {
      const expected = expectationOf(fixture);
      const missed = left.filter((outcomes) => meets(expected, outcomes[at] as Outcome, verifier.tolerance));
      return { fixture, missed };
    });
    const [best] = options.sort((a, b) => a.missed.length - b.missed.length);
    if (!best || best.missed.length === left.length) break;
    suggestions.push({ fixture: best.fixture, catches: left.length - best.missed.length });
    left = best.missed;
  }
  return suggestions;
}
