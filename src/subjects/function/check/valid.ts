import type { ScenarioCheck } from '#core/scenario/check.ts';
import type { Value } from '#core/value/value.ts';
import { Neighbours, simplestFirst } from '../neighbours/index.ts';
import { onlyValid } from '../neighbours/valid.ts';
import type { Case, Verifier } from '../verifier.ts';

const INPUTS = 60;
const EXAMPLES = 4;
const EXAMPLE_CHARS = 200;
const MOST_ARGUMENTS = 6;

const lengthOf = (value: Value | undefined): number =>
  typeof value === 'string' || Array.isArray(value) ? value.length : NaN;

/** Conditions that tasks often set, and that all of these calls meet. */
function conditionsOf(calls: Value[][]): string[] {
  return (calls[0] ?? []).slice(0, MOST_ARGUMENTS).flatMap((_, at) => {
    const [name, values] = [`args[${at}]`, calls.map((args) => args[at])];
    const boundOf = (numbers: unknown[]): string | null => {
      if (numbers.length === 0 || !numbers.every((each) => typeof each === 'number' && each >= 0))
        return null;
      return numbers.includes(0) ? '>= 0' : '> 0';
    };
    const [own, ofItems] = [boundOf(values), values.every(Array.isArray) && boundOf(values.flat())];
    return [
      own && `${name} ${own}`,
      ofItems && `${name}.every((n) => n ${ofItems})`,
      values.every((value) => lengthOf(value) > 0) && `${name}.length > 0`,
      at > 0 &&
        calls.every((args) => lengthOf(args[at]) === lengthOf(args[0])) &&
        `${name}.length === args[0].length`,
    ].filter((condition) => typeof condition === 'string');
  });
}

/** Shows an author what `valid` does to fresh inputs that are unlike any fixture. */
export async function previewValid(
  verifier: Verifier,
  valid: string | undefined,
  visible: Case[],
): Promise<ScenarioCheck['valid']> {
  const calls = visible.filter((fixture) => 'expect' in fixture).map(({ args }) => args);
  const unfamiliar = new Neighbours(visible, verifier.seed).unfamiliar(calls, INPUTS);
  const inputs = simplestFirst(
    unfamiliar.filter((args) => JSON.stringify(args).length <= EXAMPLE_CHARS).map((args) => ({ args })),
  );
  const allowed = await onlyValid(verifier, valid, inputs);
  const examples = (some: typeof inputs): Value[][] => some.slice(0, EXAMPLES).map(({ args }) => args);
  return {
    allowed: examples(allowed),
    refused: examples(inputs.filter((input) => !allowed.includes(input))),
    conditions: conditionsOf(calls),
  };
}
