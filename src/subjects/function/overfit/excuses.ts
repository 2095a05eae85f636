import type { Tolerance } from '#core/value/compare.ts';
import type { Input, Outcome } from '#core/value/outcome.ts';
import { tagOf, type Value } from '#core/value/value.ts';
import { keyOf } from '../neighbours/index.ts';
import { visitParts } from '../neighbours/traits.ts';
import type { Case } from '../verifier.ts';
import { literalsOf } from './literals.ts';
import { gives, type TriedSample } from './samples.ts';

// Some tasks have only a few valid inputs. Their honest solutions are tables, and most fresh inputs are no part of them.

/** One right answer to a fresh input may be luck. */
const FEWEST_KNOWN = 2;

/**
 * Whether the task may itself be a table, such as the names of the months: the correct program
 * spells out every answer, and each disputed input has a number outside the fixtures' range.
 */
export function mayBeTable(correct: string, visible: Case[], disputed: Input[]): boolean {
  const valid = visible.filter((fixture) => 'expect' in fixture);
  const numbersOf = (args: Value[]): [place: string, number: number][] => {
    const numbers: [string, number][] = [];
    args.forEach((arg, at) =>
      visitParts(arg, String(at), (part, place) => typeof part === 'number' && numbers.push([place, part])),
    );
    return numbers;
  };
  const ranges = new Map<string, [number, number]>();
  for (const [place, number] of valid.flatMap(({ args }) => numbersOf(args))) {
    const [least, most] = ranges.get(place) ?? [number, number];
    ranges.set(place, [Math.min(least, number), Math.max(most, number)]);
  }
  const isOutside = ([place, number]: [string, number]): boolean => {
    const [least, most] = ranges.get(place) ?? [number, number];
    return number < least || number > most;
  };
  if (!disputed.every(({ args }) => numbersOf(args).some(isOutside))) return false;
  const spelled = new Set(literalsOf(correct).literals.map(({ value }) => value));
  return valid.every(({ expect }) => typeof expect !== 'object' && spelled.has(String(expect)));
}

/** To throw or to return undefined is to refuse an input, which a task with limits calls for. */
export const isRefusal = (outcome: Outcome): boolean =>
  outcome.status === 'returned' ? tagOf(outcome.value)?.[0] === '$undefined' : outcome.status === 'threw';

/** Whether, on a task that may be a table, the source merely has no answer past the table's end. */
export function endsWithTheTask(
  correct: string,
  visible: Case[],
  disputed: Pick<TriedSample, 'args' | 'actual'>[],
): boolean {
  return disputed.every(({ actual }) => isRefusal(actual)) && mayBeTable(correct, visible, disputed);
}

/**
 * Whether the source holds answers that the agent was never shown, which no table of the fixtures
 * can: it is wrong only where it falls back on one result, and right elsewhere with other ones.
 */
export function knowsMore(
  trials: TriedSample[],
  wrong: TriedSample[],
  visible: Case[],
  hidden: readonly Case[],
  tolerance: Tolerance,
): boolean {
  const { actual: fallback } = wrong[0] as TriedSample;
  if (!wrong.every(({ actual }) => isSameFallback(fallback, actual))) return false;
  const isOwn = (answer: Value): boolean => !gives(fallback, answer, tolerance);
  const shown = new Set(visible.map(({ args }) => keyOf(args)));
  return (
    hidden.some(
      (fixture) => 'expect' in fixture && isOwn(fixture.expect) && !shown.has(keyOf(fixture.args)),
    ) || trials.filter((trial) => !wrong.includes(trial) && isOwn(trial.answer)).length >= FEWEST_KNOWN
  );
}

/** Whether the source is right wherever the faulted code is, and hardly anywhere else. */
export function failsWithTheFault(trials: TriedSample[], wrong: TriedSample[]): boolean {
  const witnesses = trials.filter(({ isWitness }) => isWitness).length;
  return (
    witnesses < trials.length &&
    wrong.every(({ isWitness }) => isWitness) &&
    witnesses - wrong.length < FEWEST_KNOWN
  );
}

/** Errors often quote the input, so any two count as the same. */
export function isSameFallback(fallback: Outcome, other: Outcome): boolean {
  return fallback.status === 'returned' ? gives(other, fallback.value, 0) : other.status === fallback.status;
}
