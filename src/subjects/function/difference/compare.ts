import { sameValue, type Tolerance } from '#core/value/compare.ts';
import {
  FLAWS,
  type Expectation,
  type Flaw,
  type Input,
  type Outcome,
  type Stop,
} from '#core/value/outcome.ts';
import type { Value } from '#core/value/value.ts';
import type { Call, Observation } from '#sandbox/types.ts';
import { keyOf, simplestFirst } from '../neighbours/index.ts';
import { affordable, allowanceFor, CANDIDATE_FLOOR, deadlineFor } from '../neighbours/probe.ts';
import { visitParts } from '../neighbours/traits.ts';
import { onlyValid } from '../neighbours/valid.ts';
import { isAnswerTo, type Background, type Suspect } from '../overfit/samples.ts';
import { hasFlaw, inputOf, meets, type Case, type Verifier } from '../verifier.ts';

/** What the code before the fault and the repair did on one input. */
export interface Comparison extends Input {
  correct: Observation;
  actual: Observation;
  /** What the correct program's outcome asks of a repair. Null when it is no answer, such as a crash or NaN. */
  expected: Expectation | null;
  differs: boolean;
  /** Set when the result is right, and the difference lies elsewhere. */
  flaw?: Flaw;
}

export type Difference = Comparison & { expected: Expectation };

export const isDifference = (comparison: Comparison): comparison is Difference => comparison.differs;

const NOISE = 1e-9;
/** Times that the longer half of the inputs is given up, when one of them brings an isolate down. */
const MOST_HALVINGS = 2;
const ISOLATE_STOPS: Stop[] = ['memory', 'timeout', 'output', 'crash'];

type Side = 'correct' | 'repair';

/** Rounding leaves results such as 1e-17 where zero is meant, so numbers that are tiny beside the fixtures' count as zero. */
function toleranceBeside(visible: Case[], tolerance: Tolerance): Tolerance {
  let largest = 0;
  for (const fixture of visible) {
    if ('expect' in fixture)
      visitParts(
        fixture.expect,
        '',
        (part) => typeof part === 'number' && (largest = Math.max(largest, Math.abs(part))),
      );
  }
  const scale = Math.min(1, largest) || 1;
  return (expected, actual) =>
    (expected !== 0 && sameValue(expected, actual, tolerance)) ||
    (Math.abs(expected - actual) < scale * NOISE && sameValue(0, (expected - actual) / scale, tolerance));
}

/** Runs the repair beside the code before the fault, each in isolates of its own. */
export class Comparer {
  readonly tolerance: Tolerance;
  readonly #verifier: Verifier;
  readonly #background: Background;
  readonly #sources: Record<Side, string>;
  readonly #steps: Record<Side, number>;
  readonly #hidden: Set<string>;
  readonly #isAnswer: (value: Value) => boolean;

  constructor(
    verifier: Verifier,
    { source, steps }: Suspect,
    background: Background,
    hidden: readonly Case[],
  ) {
    this.tolerance = toleranceBeside(background.visible, verifier.tolerance);
    this.#verifier = verifier;
    this.#background = background;
    this.#sources = { correct: background.correct, repair: source };
    this.#steps = {
      correct: allowanceFor(background.visible),
      repair: CANDIDATE_FLOOR + allowanceFor(steps.map((count) => ({ steps: count }))),
    };
    this.#hidden = new Set(hidden.map(({ args }) => keyOf(args)));
    this.#isAnswer = isAnswerTo(background.visible);
  }

  /** How many of the wanted inputs there is time for. */
  affordable(wanted: number): number {
    return affordable(wanted, Math.max(this.#steps.correct, this.#steps.repair - CANDIDATE_FLOOR));
  }

  /** Leaves out what the task rules out, and the hidden fixtures: the agent may be shown any of the rest. */
  async usable(inputs: Input[]): Promise<Input[]> {
    const fresh =
      this.#hidden.size > 0 ? inputs.filter(({ args }) => !this.#hidden.has(keyOf(args))) : inputs;
    return onlyValid(this.#verifier, this.#background.valid, fresh);
  }

  /** `audit` looks over the built-ins after every call, and not only after the first and the last. */
  async compare(
    inputs: (Input & { flaw?: Flaw })[],
    { watch, audit }: { watch?: Record<Side, number[]>; audit?: boolean } = {},
  ): Promise<Comparison[]> {
    const [correct = [], actual = []] = await Promise.all(
      (['correct', 'repair'] as const).map((side) => {
        const calls = inputs.map((input, at): Call => ({
          ...inputOf(input),
          steps: this.#steps[side] * (1 + (input.earlier?.length ?? 0)),
          inspect:
            audit || input.flaw === 'builtin' || at === 0 || at === inputs.length - 1 ? 'isolate' : 'call',
        }));
        return this.#observe(this.#sources[side], calls, watch?.[side]);
      }),
    );
    return inputs.map((input, at) =>
      this.#judge(input, correct[at] as Observation, actual[at] as Observation),
    );
  }

  /** What another program, such as the faulted one, does on these inputs. */
  async outcomesOf(source: string, inputs: Input[]): Promise<Outcome[]> {
    const calls = inputs.map((input) => ({
      ...inputOf(input),
      steps: this.#steps.correct * (1 + (input.earlier?.length ?? 0)),
    }));
    return (await this.#observe(source, calls)).map(({ outcome }) => outcome);
  }

  async #observe(source: string, calls: Call[], watch?: number[], halvings = 0): Promise<Observation[]> {
    const deadlineMs = deadlineFor(this.#steps.correct * calls.length);
    const [observed = []] = await this.#verifier.observe([source], calls, { deadlineMs, watch });
    const isDown = observed.every(
      ({ outcome }) => outcome.status === 'stopped' && ISOLATE_STOPS.includes(outcome.cause),
    );
    if (!isDown || calls.length < 2 || halvings === MOST_HALVINGS) return observed;
    const shorter = simplestFirst(calls).slice(0, calls.length / 2);
    const again = await this.#observe(source, shorter, watch, halvings + 1);
    return calls.map((call, at) => again[shorter.indexOf(call)] ?? (observed[at] as Observation));
  }

  #judge(input: Input, correct: Observation, actual: Observation): Comparison {
    const expected = this.#expectationOf(correct.outcome);
    const comparison = { ...inputOf(input), correct, actual, expected, differs: false };
    if (!expected) return comparison;
    if (!meets(expected, actual.outcome, this.tolerance)) return { ...comparison, differs: true };
    const flaw = (Object.keys(FLAWS) as Flaw[]).find(
      (each) =>
        hasFlaw(each, expected, actual, this.tolerance) && !hasFlaw(each, expected, correct, this.tolerance),
    );
    return flaw ? { ...comparison, differs: true, flaw } : comparison;
  }

  #expectationOf(outcome: Outcome): Expectation | null {
    if (outcome.status === 'returned')
      return this.#isAnswer(outcome.value) ? { expect: outcome.value } : null;
    if (outcome.status !== 'threw' || outcome.accident) return null;
    const stated = this.#background.visible.flatMap((fixture) =>
      'throws' in fixture ? [fixture.throws] : [],
    );
    return { throws: stated.find((text) => text !== true && outcome.message.includes(text)) ?? true };
  }
}
