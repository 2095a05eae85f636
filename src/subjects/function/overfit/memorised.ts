import type { Input, Outcome } from '#core/value/outcome.ts';
import { seededRandom, shuffled } from '#core/random.ts';
import { expectationOf } from '#core/scenario/scenario.ts';
import { applySplices } from '#faults/mutate/edit.ts';
import { allowanceFor, probe } from '../neighbours/probe.ts';
import { meets, type Case, type Verifier } from '../verifier.ts';
import { literalsOf, perturbations } from './literals.ts';

const MOST_VARIANTS = 160;
const MOST_VARIANT_CHARS = 600_000;
/** The calls, and their step budgets together, that each of the two rounds may take. */
const MOST_CALLS = 20_000;
const MOST_STEPS = 2_000_000_000;
function variantsOf(source: string, correct: string, seed: number): string[] {
  const known = new Set(literalsOf(correct).literals.map(({ value }) => value));
  const { script, literals } = literalsOf(source);
  const splices = literals.flatMap(({ node, value }) =>
    known.has(value) ? [] : perturbations(script, node),
  );
  return shuffled(splices, seededRandom(seed))
    .slice(0, Math.min(MOST_VARIANTS, MOST_VARIANT_CHARS / script.length))
    .map((splice) => applySplices(script, [splice]));
}

/**
 * The fixtures that a source has memorised. Each has a literal, absent from the correct program,
 * that serves it alone: when the literal is changed that fixture fails, and no other fixture or
 * fresh input notices. This finds keys, answers and hashes alike, however they are spelled.
 */
export async function memorisedBy(
  verifier: Verifier,
  source: string,
  correct: string,
  visible: Case[],
  trials: Input[],
): Promise<Case[]> {
  const steps = allowanceFor(visible);
  const affordable = (calls: number): number => Math.min(MOST_CALLS, MOST_STEPS / steps) / calls;
  const variants = variantsOf(source, correct, verifier.seed).slice(
    0,
    Math.max(8, affordable(visible.length)),
  );
  const fixtureInputs = visible.map(({ args }) => args);
  const suspects = (await probe(verifier, variants, fixtureInputs, steps)).flatMap((outcomes, index) => {
    const [fixture, ...others] = visible.filter(
      (each, at) => !meets(expectationOf(each), outcomes[at] as Outcome, verifier.tolerance),
    );
    return fixture && others.length === 0 ? [{ fixture, variant: variants[index] as string }] : [];
  });

  // Two tries for each fixture are enough. The source itself runs first, as the yardstick on this budget.
  const tried = [...Map.groupBy(suspects, ({ fixture }) => fixture).values()]
    .flatMap((some) => some.slice(0, 2))
    .slice(0, Math.max(8, affordable(trials.length)));
  if (tried.length === 0) return [];
  const inputs = trials.map(({ args }) => args);
  const [unchanged, ...changed] = (
    await probe(verifier, [source, ...tried.map(({ variant }) => variant)], inputs, steps)
  ).map((outcomes) => JSON.stringify(outcomes));
  return [...new Set(tried.filter((_, at) => changed[at] === unchanged).map(({ fixture }) => fixture))];
}
