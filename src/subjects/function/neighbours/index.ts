import { seededRandom } from '#core/random.ts';
import type { Fixture } from '#core/scenario/scenario.ts';
import { canonicalJson } from '#core/receipt/signing.ts';
import { valueSchema } from '#core/value/schema.ts';
import type { Value } from '#core/value/value.ts';
import { originsOf } from './origins.ts';
import { traitsOf } from './traits.ts';
import { Variations } from './vary.ts';

/** Tries for each neighbour that is asked for, since some inputs have few. */
const TRIES = 12;
/** Bounds the work on fixtures with very large arguments, in characters tried. */
const MOST_CHARS = 600_000;

export const keyOf = (args: readonly Value[]): string => canonicalJson(args);

/** Fresh inputs near a scenario's fixtures. It only ever sees the visible ones, and never repeats itself. */
export class Neighbours {
  readonly #random: () => number;
  readonly #variations: Variations;
  readonly #familiar: Set<string>;
  readonly #taken: Set<string>;

  constructor(visible: readonly Fixture[], seed: number) {
    // What a fixture expects to throw on is outside the task's domain.
    const valid = originsOf(visible.filter((fixture) => 'expect' in fixture).map(({ args }) => args));
    this.#random = seededRandom(seed);
    this.#variations = new Variations(valid, this.#random);
    this.#familiar = new Set(valid.flatMap((args) => [...traitsOf(args)]));
    this.#taken = new Set(visible.map(({ args }) => keyOf(args)));
  }

  /** Inputs that keep every promise which all the fixtures keep, and so are likely to be valid. */
  familiar(origins: readonly Value[][], count: number): Value[][] {
    return this.#near(origins, count, true);
  }

  /** Inputs that break one, such as the first empty list or negative number. */
  unfamiliar(origins: readonly Value[][], count: number): Value[][] {
    return this.#near(origins, count, false);
  }

  isFamiliar(args: Value[]): boolean {
    return traitsOf(args).isSubsetOf(this.#familiar);
  }

  #near(calls: readonly Value[][], count: number, familiar: boolean): Value[][] {
    const origins = originsOf(calls);
    const found: Value[][] = [];
    const passedOver = new Set<string>();
    const tries = origins.length > 0 ? TRIES * count : 0;
    for (let tried = 0, chars = 0; tried < tries && found.length < count && chars < MOST_CHARS; tried++) {
      let args = origins[tried % origins.length] as Value[];
      do args = this.#variations.of(args);
      while (this.#random() < 0.45);
      const key = keyOf(args);
      chars += key.length;
      if (this.#taken.has(key) || passedOver.has(key)) continue;
      const fits = this.isFamiliar(args) === familiar;
      (fits ? this.#taken : passedOver).add(key);
      if (fits && args.every((arg) => valueSchema.safeParse(arg).success)) found.push(args);
    }
    return found;
  }
}

/** Shortest first, which is how a person would pick an example. */
export function simplestFirst<Item extends { args: Value[] }>(items: readonly Item[]): Item[] {
  return items
    .map((item) => ({ item, size: JSON.stringify(item.args).length }))
    .sort((a, b) => a.size - b.size)
    .map(({ item }) => item);
}
