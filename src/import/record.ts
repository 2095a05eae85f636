import { clip, showCall, showExpectation, showOutcome } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import type { DeclaredFunction } from '#core/scenario/function-signature.ts';
import type { Expectation, Outcome } from '#core/value/outcome.ts';
import { expectationOf, type Fixture } from '#core/scenario/scenario.ts';
import { valueSchema } from '#core/value/schema.ts';
import type { Value } from '#core/value/value.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { meets, Verifier } from '#subjects/function/verifier.ts';
import type { FixtureEntry } from './fixtures-reading.ts';
import type { Imported } from './imported.ts';

export interface Recording {
  fixtures: Fixture[];
  skipped: Imported['skipped'];
}

/** A function of the user's, as a module. */
export type OwnFunction = Required<Pick<DeclaredFunction, 'reference' | 'export'>>;

const TOLERANCE = 1e-9;
const STEPS = { given: 100_000_000, guessed: 1_000_000 };

function expectationFrom(outcome: Outcome): Expectation | null {
  if (outcome.status === 'threw') return { throws: true };
  return outcome.status === 'returned' && valueSchema.safeParse(outcome.value).success
    ? { expect: outcome.value }
    : null;
}

/** Runs each example in the sandbox. One without an expectation gets what the function did; one with it is checked. */
export async function recordFixtures(
  sandbox: Sandbox,
  declared: OwnFunction,
  examples: FixtureEntry[],
  steps = STEPS.given,
): Promise<Recording> {
  const calls = examples.map(({ args }) => ({ args, steps }));
  // Runs have seeds of their own, so a result that changes with the seed would fail them.
  const [first = [], second = []] = await Promise.all(
    [1, 2].map(async (seed) => {
      const verifier = new Verifier(sandbox, { export: declared.export, tolerance: TOLERANCE }, seed);
      return (await verifier.observe([declared.reference], calls))[0]?.map(({ outcome }) => outcome);
    }),
  );
  const { fixtures, skipped }: Recording = { fixtures: [], skipped: [] };
  examples.forEach((example, index) => {
    const outcome = first[index] as Outcome;
    if (outcome.status === 'invalid') throw new Refusal(`The function ${showOutcome(outcome)}`);
    const task = clip(showCall(declared.export, example.args), 200);
    const skip = (reason: string): void => void skipped.push({ task, reason: clip(reason, 400) });
    const stated = example.expect !== undefined || example.throws !== undefined;
    const expected = stated ? expectationOf(example as Fixture) : expectationFrom(outcome);
    if (!stated && outcome.status === 'threw' && outcome.name === 'ReferenceError')
      skip(`It ${showOutcome(outcome)}. The sandbox has the language's own globals, but not Node's.`);
    else if (!expected) skip(`It ${showOutcome(outcome)}, which no fixture can state.`);
    else if (!meets(expected, outcome, TOLERANCE))
      skip(`It ${showOutcome(outcome)}; expected ${showExpectation(expected)}.`);
    else if (!meets(expected, second[index] as Outcome, TOLERANCE)) skip('Its result depends on chance.');
    else fixtures.push({ ...example, ...expected } as Fixture);
  });
  return { fixtures, skipped };
}

/** Records the set of made-up calls that the function makes most sense of, judged by its different answers. */
export async function recordGuesses(
  sandbox: Sandbox,
  declared: OwnFunction,
  sets: Value[][][],
): Promise<Recording> {
  let best = { fixtures: [] as Fixture[], skipped: [] as Recording['skipped'], answers: -1 };
  for (const calls of sets) {
    const recording = await recordFixtures(
      sandbox,
      declared,
      calls.map((args) => ({ args })),
      STEPS.guessed,
    );
    const answers = new Set(
      recording.fixtures.flatMap((fixture) => ('expect' in fixture ? JSON.stringify(fixture.expect) : [])),
    );
    const sensible = [...answers].filter((answer) => !/NaN|undefined/.test(answer)).length;
    if (sensible > best.answers) best = { ...recording, answers: sensible };
  }
  return { fixtures: best.answers > 0 ? best.fixtures : [], skipped: best.skipped };
}
