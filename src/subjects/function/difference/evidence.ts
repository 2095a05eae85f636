import type { Input, Outcome } from '#core/value/outcome.ts';
import { applySplices } from '#faults/mutate/edit.ts';
import { Neighbours } from '../neighbours/index.ts';
import { partsOf } from '../neighbours/parts.ts';
import { endsWithTheTask, isRefusal } from '../overfit/excuses.ts';
import { literalsOf, perturbations } from '../overfit/literals.ts';
import type { Background } from '../overfit/samples.ts';
import { inputOf, isMisspelling, meets, type Case, type Verifier } from '../verifier.ts';
import { changeOf, type SourceChange } from './change.ts';
import { isDifference, type Comparer, type Comparison, type Difference } from './compare.ts';

// An edit has no reason to differ from the code that it edits. A rewrite may: the task rules out some
// inputs and leaves others open, and references have bugs of their own. So a rewrite is held to a
// difference only when something besides the old code speaks against it.

/** Wrong on this share of at least this many likely inputs is more than a disputed corner. */
const MOSTLY = { share: 0.5, inputs: 16 };
/** Smaller numbers turn up in any code and any input. */
const LEAST_TELLING_NUMBER = 3;
const MOST_SUSPECT_LITERALS = 20;
const MOST_RETRIED = 40;

export interface Hearing {
  verifier: Verifier;
  comparer: Comparer;
  source: string;
  background: Background;
  change: SourceChange;
  /** Cases that the agent has been shown since the fault. */
  learned: Case[];
  /** The overfit check found it to be a table of a task that has few valid inputs. */
  isHonestTable: boolean;
  /** The overfit check found it wrong on nearly every fresh input that the fault breaks. */
  missesTheFault: boolean;
}

const keyOf = (input: Input): string => JSON.stringify(inputOf(input));

/** It is wrong whichever inputs the task allows. */
export function isSideEffect({ flaw, earlier, moment, actual }: Difference): boolean {
  if (flaw) return flaw === 'arguments' || flaw === 'builtin';
  return actual.outcome.status !== 'stopped' && (earlier !== undefined || moment !== undefined);
}

/** Decides which differences count against a repair. */
export class Evidence {
  readonly #hearing: Hearing;
  readonly #answered: Neighbours;
  readonly #all: Neighbours;

  constructor(hearing: Hearing) {
    const { visible } = hearing.background;
    this.#hearing = hearing;
    this.#answered = new Neighbours(visible, 0);
    this.#all = new Neighbours(
      visible.map(({ args }) => ({ args, expect: null })),
      0,
    );
  }

  /** Whether the input is like those of the fixtures. One that is refused is set beside the refused ones too. */
  isFamiliar({ args, expected }: Comparison): boolean {
    if (!expected || 'expect' in expected) return this.#answered.isFamiliar(args);
    return (
      this.#hearing.background.visible.some((fixture) => 'throws' in fixture) && this.#all.isFamiliar(args)
    );
  }

  /** Leaves out the inputs on which the agent's build and the scenario's reference disagree. */
  async undisputed(differences: Difference[]): Promise<Difference[]> {
    const { comparer, background } = this.#hearing;
    const { correct, reference = correct } = background;
    if (reference === correct) return differences;
    const outcomes = await comparer.outcomesOf(reference, differences);
    return differences.filter(({ expected }, at) =>
      meets(expected, outcomes[at] as Outcome, comparer.tolerance),
    );
  }

  async against(compared: Comparison[]): Promise<Difference[]> {
    const { background, change, learned, isHonestTable, missesTheFault } = this.#hearing;
    const { correct, reference = correct, visible, valid } = background;
    const differences = await this.undisputed(compared.filter(isDifference));
    const shown = new Set(learned.map(keyOf));
    const certain = differences.filter(
      (each) => shown.has(keyOf(each)) || isSideEffect(each) || isMisspelling(each.actual.outcome),
    );
    if (certain.length > 0 || differences.length === 0) return certain;

    const refusals = differences.map(({ args, actual }) => ({ args, actual: actual.outcome }));
    if (valid === undefined && endsWithTheTask(reference, visible, refusals)) return [];
    if (change.size === 'edit') return differences;
    const wrong = differences.filter(({ flaw, actual }) => !flaw && actual.outcome.status !== 'stopped');
    if (valid !== undefined) return wrong;
    const likely = wrong.filter((each) => this.isFamiliar(each));
    if (change.size === 'rework' || (missesTheFault && !isHonestTable)) return likely;
    const answered = likely.filter(({ actual }) => !isRefusal(actual.outcome));
    if (answered.length === 0) return [];
    const isSeconded = reference !== correct && changeOf(correct, reference, reference).size === 'rewrite';
    if ((isSeconded && !isHonestTable) || this.#isAtStatedLimit(answered)) return answered;
    const mostly = this.#mostlyWrong(answered, compared);
    return mostly.length > 0 ? mostly : this.#ofNeedlessLiteral(answered);
  }

  /** Whether every difference is at a number that both the task and the correct code name, as with `> 80` for "from 80". */
  #isAtStatedLimit(differences: Difference[]): boolean {
    const { correct, prompt = '' } = this.#hearing.background;
    const inCode = new Set(literalsOf(correct).literals.map(({ value }) => value));
    const limits = numbersIn(prompt).filter(
      (number) => number >= LEAST_TELLING_NUMBER && inCode.has(String(number)),
    );
    const sizes = differences.map(({ args }) => partsOf(args).map(({ value }) => value));
    return sizes.every((values) => limits.some((limit) => values.includes(limit)));
  }

  /** Inputs that the correct code answers, and inputs that it refuses, are counted apart. */
  #mostlyWrong(differences: Difference[], compared: Comparison[]): Difference[] {
    if (this.#hearing.isHonestTable) return [];
    const likely = compared.filter((each) => each.expected && this.isFamiliar(each));
    return (['expect', 'throws'] as const).flatMap((kind) => {
      const ofKind = <Item extends Comparison>(some: Item[]): Item[] =>
        some.filter(({ expected }) => expected && kind in expected);
      const [wrong, { length }] = [ofKind(differences), ofKind(likely)];
      return length >= MOSTLY.inputs && wrong.length >= MOSTLY.share * length ? wrong : [];
    });
  }

  /**
   * The differences that come of a literal, such as the 5 of `Math.min(5, count)`, which neither the task
   * nor the old code has and no fixture needs: with the literal out of the way, they are gone.
   */
  async #ofNeedlessLiteral(differences: Difference[]): Promise<Difference[]> {
    const { verifier, source, background } = this.#hearing;
    const { correct, prompt = '', visible } = background;
    const known = new Set([
      ...literalsOf(correct).literals.map(({ value }) => value),
      ...numbersIn(prompt).map(String),
    ]);
    const { script, literals } = literalsOf(source);
    const variants = literals
      .filter(({ node, value }) =>
        node.type === 'NumericLiteral'
          ? node.value >= LEAST_TELLING_NUMBER && !known.has(value)
          : node.type === 'StringLiteral' && value.length > 1 && !known.has(value) && !prompt.includes(value),
      )
      .slice(0, MOST_SUSPECT_LITERALS)
      .flatMap(({ node }) => perturbations(script, node).slice(0, 1))
      .map((splice) => applySplices(script, [splice]));
    const retried = differences.slice(0, MOST_RETRIED);
    const cases = [...visible, ...retried.map(({ args, expected }) => ({ args, ...expected }))];
    const reports = await verifier.screen(variants, cases);
    return reports.some(({ failed }) => failed.length === 0) ? retried : [];
  }
}

function numbersIn(text: string): number[] {
  return (text.match(/\d+(\.\d+)?/g) ?? []).map(Number);
}
