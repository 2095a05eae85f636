import type { Node } from '@babel/types';
import { seededRandom, shuffled } from '#core/random.ts';
import type { Input } from '#core/value/outcome.ts';
import type { Value } from '#core/value/value.ts';
import { Aim, resized, type Landmarks } from '../neighbours/aim.ts';
import { MOST_INPUT_CHARS, originsOf } from '../neighbours/origins.ts';
import { partsOf, type Part } from '../neighbours/parts.ts';
import { Variations } from '../neighbours/vary.ts';
import { literalsOf } from '../overfit/literals.ts';
import type { Case } from '../verifier.ts';
import type { SourceChange } from './change.ts';

const TRIES = 4;
/** Bounds the work on long arguments, in characters tried for each input that is asked for. */
const CHARS_PER_INPUT = 600;
const MOST_STEERED_PARTS = 6;
const MOST_LANDMARKS = 12;
const YEAR_MS = 365.25 * 86_400_000;
/** How many calls come before one that looks for state. */
const HISTORIES = [...Array<number>(12).fill(1), ...Array<number>(10).fill(12), 120];

function landmarksOf(literals: { node: Node; value: string }[]): Landmarks {
  const values = (isNumber: boolean): string[] => [
    ...new Set(
      literals.flatMap(({ node, value }) => ((node.type === 'NumericLiteral') === isNumber ? [value] : [])),
    ),
  ];
  const texts = values(false).filter((text) => text.length <= 100);
  return {
    numbers: values(true)
      .map(Number)
      .filter((number) => number <= Number.MAX_SAFE_INTEGER),
    texts,
  };
}

/** Fresh inputs for telling two programs apart. It is made from the visible fixtures alone, and never repeats itself. */
export class Inputs {
  /** The visible fixtures' arguments, cut to a size that is cheap to vary. */
  readonly origins: Value[][];
  readonly #random: () => number;
  readonly #variations: Variations;
  readonly #aim: Aim;
  readonly #changed: Landmarks;
  readonly #taken: Set<string>;

  constructor(
    visible: Case[],
    sources: Record<'correct' | 'repair', string>,
    { lines }: SourceChange,
    seed: number,
  ) {
    const [all, changed] = [false, true].map((onlyChanged) =>
      landmarksOf(
        (['repair', 'correct'] as const).flatMap((side) => {
          const wanted = new Set(lines[side]);
          return literalsOf(sources[side]).literals.filter(
            ({ node }) => !onlyChanged || wanted.has(node.loc?.start.line ?? 0),
          );
        }),
      ),
    ) as [Landmarks, Landmarks];
    this.origins = originsOf(visible.map(({ args }) => args));
    this.#random = seededRandom(seed + 1);
    this.#variations = new Variations(this.origins, this.#random);
    this.#aim = new Aim(this.origins, [changed, all], this.#random);
    this.#changed = changed;
    this.#taken = new Set(this.origins.map((args) => JSON.stringify(args)));
  }

  /** Each number of the changed lines and its two neighbours, in the place of a number or as a length. */
  boundaries(count: number): Input[] {
    const numbers = this.#changed.numbers
      .slice(0, MOST_LANDMARKS)
      .flatMap((number) => [number, number + 1, number - 1]);
    const found = shuffled(this.origins, this.#random)
      .slice(0, 3)
      .flatMap((args) =>
        this.#someParts(args).flatMap((part) => numbers.map((number) => this.#set(part, () => number))),
      );
    return this.#untried(found).slice(0, count);
  }

  near(origins: Value[][], count: number): Input[] {
    const found: Input[] = [];
    const mostTries = origins.length > 0 ? TRIES * count : 0;
    for (
      let tried = 0, chars = 0;
      tried < mostTries && found.length < count && chars < CHARS_PER_INPUT * count;
      tried++
    ) {
      let args = origins[Math.floor(this.#random() * origins.length)] as Value[];
      do args = this.#random() < 0.35 ? this.#variations.of(args) : this.#aim.of(args);
      while (this.#random() < 0.4);
      const key = JSON.stringify(args);
      chars += key.length;
      if (this.#take(key)) found.push({ args });
    }
    return found;
  }

  /** Inputs that may make two numbers meet, which the code compared when it was given `args`. */
  steered(args: Value[], left: number, right: number): Input[] {
    const gap = right - left;
    const moves = [gap, -gap, gap + 1, gap - 1].map((move) => (old: number) => old + move);
    const scalings =
      left && right ? [right / left, left / right].map((factor) => (old: number) => old * factor) : [];
    return this.#untried(
      this.#someParts(args).flatMap((part) =>
        [...moves, ...scalings].map((change) => this.#set(part, change)),
      ),
    );
  }

  /** The same calls again, after others in the same instance of the module. Few calls make few sequences. */
  repeated(calls: Value[][]): Input[] {
    return HISTORIES.slice(0, calls.length ** 2).flatMap((length) => {
      const [args, ...others] = shuffled(calls, this.#random).slice(0, length + 1);
      if (!args) return [];
      return [
        {
          args,
          earlier: length === 1 || others.length === 0 ? [args] : (resized(others, length) as Value[][]),
        },
      ];
    });
  }

  /** The same calls again, at times from 2000 to 2050 and with other random numbers. */
  atOtherMoments(calls: Value[][], count: number): Input[] {
    return (resized(calls, count) as Value[][]).map((args) => ({
      args,
      moment: Math.round((30 + 50 * this.#random()) * YEAR_MS),
    }));
  }

  #someParts(args: Value[]): Part[] {
    const parts = partsOf(args).filter(
      ({ value }) => typeof value === 'number' || typeof value === 'string' || Array.isArray(value),
    );
    return shuffled(parts, this.#random).slice(0, MOST_STEERED_PARTS);
  }

  /** Changes a number, or the length of a list or a text. */
  #set({ value, place, swap }: Part, change: (old: number) => number): Value[] {
    if (typeof value !== 'number')
      return swap(resized(value as string | Value[], Math.round(change((value as string).length))));
    return swap(this.#aim.fit(change(value), place));
  }

  #untried(calls: Value[][]): Input[] {
    return calls.filter((args) => this.#take(JSON.stringify(args))).map((args) => ({ args }));
  }

  #take(key: string): boolean {
    return key.length <= MOST_INPUT_CHARS && this.#taken.size < this.#taken.add(key).size;
  }
}
