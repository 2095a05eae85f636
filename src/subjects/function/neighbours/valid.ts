import type { Scenario } from '#core/scenario/scenario.ts';
import { clip, showOutcome } from '#core/text/describe.ts';
import type { Input, Outcome } from '#core/value/outcome.ts';
import type { Value } from '#core/value/value.ts';
import type { Verifier } from '../verifier.ts';
import { probe } from './probe.ts';

const STEPS = 100_000;

/** What a scenario's `valid` makes of each list of arguments, in an isolate of its own. */
async function askValid(verifier: Verifier, valid: string, inputs: Value[][]): Promise<Outcome[]> {
  const source = `export const valid = (...args) => !!(${valid.replace(/;$/, '')}\n);`;
  const [outcomes = []] = await probe(verifier.of('valid'), [source], inputs, STEPS);
  return outcomes;
}

const isYes = (outcome: Outcome | undefined): boolean =>
  outcome?.status === 'returned' && outcome.value === true;

/** The inputs that the task allows. An expression that throws on an input does not allow it. */
export async function onlyValid<Item extends Input>(
  verifier: Verifier,
  valid: string | undefined,
  inputs: Item[],
): Promise<Item[]> {
  if (valid === undefined) return inputs;
  const outcomes = await askValid(
    verifier,
    valid,
    inputs.map(({ args }) => args),
  );
  return inputs.filter((_, at) => isYes(outcomes[at]));
}

/** What is wrong with a scenario's `valid`, or null. A mistake in it would otherwise switch the search off unseen. */
export async function mistakeInValid(
  verifier: Verifier,
  { valid, fixtures }: Scenario,
): Promise<string | null> {
  if (valid === undefined) return null;
  const outcomes = await askValid(
    verifier,
    valid,
    fixtures.map(({ args }) => args),
  );
  const isTypo = (outcome: Outcome): boolean =>
    outcome.status === 'threw' && outcome.name === 'ReferenceError';
  const broken = outcomes.some(({ status }) => status === 'returned') ? outcomes.find(isTypo) : outcomes[0];
  if (!broken) return null;
  // An error's message may quote a hidden fixture.
  const detail =
    broken.status === 'threw' && !isTypo(broken)
      ? `threw ${broken.name} on every fixture`
      : showOutcome(broken);
  return `must be a JavaScript expression over args, such as args[0] >= 0, and it ${clip(detail, 200)}`;
}
