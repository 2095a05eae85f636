import type { Value } from '#core/value/value.ts';
import { partsOf, type Part } from './parts.ts';

/** The constants of some code. Its behaviour tends to turn at them. */
export interface Landmarks {
  numbers: number[];
  texts: string[];
}

/** The longest list or text that is built to reach a landmark. */
const MOST_LENGTH = 1_100;
/** A number stays within this many times those of the code and the examples, since it may be the size of an array. */
const REACH = 10;
const ALPHABETS = ['abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', '0123456789'];
const ROUND_NUMBERS = [10, 16, 20, 25, 32, 50, 64, 100, 128, 256, 1_000];

/** A list or a text, repeated or cut to a length. */
export function resized(value: string | Value[], length: number): Value {
  if (value.length === 0 || !Number.isInteger(length) || length < 0 || length > MOST_LENGTH) return value;
  const items = [...value];
  const fitted = Array.from({ length }, (_, at) => items[at % items.length] as Value);
  return typeof value === 'string' ? fitted.join('') : fitted;
}

/** Makes bolder changes to arguments than `Variations` does: to the edges where mistakes show, and to the code's landmarks. */
export class Aim {
  readonly #random: () => number;
  /** The landmarks of the changed lines, then those of all the code. */
  readonly #landmarks: Landmarks[];
  readonly #seen: Map<string, Value[]>;
  readonly #most: number;
  readonly #fractional = new Set<string>();

  constructor(examples: readonly Value[][], landmarks: Landmarks[], random: () => number) {
    this.#random = random;
    this.#landmarks = landmarks;
    const parts = examples.flatMap(partsOf);
    this.#seen = new Map(
      [...Map.groupBy(parts, ({ place }) => place)].map(([place, some]) => [
        place,
        some.map(({ value }) => value),
      ]),
    );
    const numbers = [...parts.map(({ value }) => value), ...landmarks.flatMap((each) => each.numbers)];
    const largest = numbers.reduce<number>(
      (most, each) => (typeof each === 'number' ? Math.max(most, Math.abs(each)) : most),
      100,
    );
    this.#most = Math.min(Number.MAX_SAFE_INTEGER, REACH * largest);
    for (const { value, place } of parts)
      if (typeof value === 'number' && !Number.isInteger(value)) this.#fractional.add(place);
  }

  /** One change in one part. Each place is as likely as another, however many parts it has. */
  of(args: readonly Value[]): Value[] {
    const parts = partsOf(args);
    if (parts.length === 0) return [];
    const part = this.#pick(this.#pick([...Map.groupBy(parts, ({ place }) => place).values()]));
    return part.swap(this.#change(part.value, part.place, parts));
  }

  /** Keeps a number within reach, and whole where the examples have whole ones. */
  fit(number: number, place: string): number {
    const bounded = number % this.#most || 0;
    return (this.#fractional.has(place) ? Number(bounded.toPrecision(12)) : Math.round(bounded)) + 0;
  }

  #below(count: number): number {
    return Math.floor(this.#random() * count);
  }

  #pick<Item>(items: readonly Item[]): Item {
    return items[this.#below(items.length)] as Item;
  }

  #oneOf<Item>(...ways: (() => Item)[]): Item {
    return this.#pick(ways)();
  }

  #near(number: number): number {
    return number + this.#pick([-1, 0, 0, 1]);
  }

  #landmarkNumber(): number {
    return this.#near(this.#pick(this.#pick(this.#landmarks).numbers) ?? this.#below(10));
  }

  #landmarkText(): string {
    return this.#pick(this.#pick(this.#landmarks).texts) ?? '';
  }

  #length(): number {
    return this.#oneOf(
      () => this.#below(4),
      () => this.#below(8),
      () => this.#below(24),
      () => Math.min(this.#landmarkNumber(), 130),
    );
  }

  #change(value: Value, place: string, parts: Part[]): Value {
    // Ties are where `<` and `<=` part ways.
    const alike = parts.filter((other) => other.value !== value && typeof other.value === typeof value);
    if (typeof value !== 'object' && alike.length > 0 && this.#random() < 0.12) {
      const other = this.#pick(alike).value;
      return typeof other === 'number' ? this.fit(other * this.#pick([1, 1, 1, -1]), place) : other;
    }
    if (typeof value === 'number') return this.fit(this.#number(value, place, parts), place);
    if (typeof value === 'string') return this.#text(value, place, parts);
    if (typeof value === 'boolean') return !value;
    return Array.isArray(value)
      ? this.#list(value, place, parts)
      : this.#pick(this.#seen.get(place) ?? [value]);
  }

  #number(value: number, place: string, parts: Part[]): number {
    const other = this.#pick(parts).value;
    return this.#oneOf(
      () => this.#landmarkNumber(),
      () => this.#landmarkNumber(),
      () => this.#landmarkNumber() * this.#pick([-1, 2, 3, 5, 10, this.#landmarkNumber()]),
      () => this.#below(14) - 3,
      () => this.#below(14) - 3,
      () => this.#random() * this.#pick([100, 100, 1_000, 3 * value]) * this.#pick([1, 1, 1, -1]),
      () => this.#near(this.#pick(ROUND_NUMBERS)) * this.#pick([1, 1, 1, -1]),
      () => this.#near(typeof other === 'string' || Array.isArray(other) ? other.length : value),
      () =>
        this.#fractional.has(place)
          ? Math.round(value * 2) / 2
          : (2 + this.#below(11)) ** this.#pick([2, 2, 3]),
    );
  }

  #list(items: Value[], place: string, parts: Part[]): Value {
    const inner = `${place}[]`;
    const examples = [...items, ...(this.#seen.get(inner) ?? []).slice(0, 50)];
    if (examples.length === 0) return items;
    const fresh = (): Value => {
      const item = this.#pick(examples);
      return this.#random() < 0.5 ? item : this.#change(item, inner, parts);
    };
    const drawn = (draw: () => Value, length: number): Value[] => Array.from({ length }, draw);
    const few = (): Value[] => drawn(fresh, 1 + this.#below(3));
    const byOrder = (a: Value, b: Value): number =>
      Number((a as number) > (b as number)) - Number((a as number) < (b as number));
    return this.#oneOf<Value>(
      () => drawn(fresh, Math.min(this.#length(), place.endsWith('[]') ? 4 : 30)),
      () => drawn(fresh, items.length),
      () => resized(few(), this.#length()),
      () => resized(items, this.#length()),
      () => items.toSpliced(this.#pick([0, items.length, this.#below(items.length)]), 0, fresh()),
      () => (typeof items[0] === 'object' ? items.toReversed() : items.toSorted(byOrder)),
      () => this.#pick([items.toReversed(), [...items, ...items.toReversed().slice(this.#below(2))]]),
    );
  }

  #text(text: string, place: string, parts: Part[]): string {
    const at = this.#pick([0, text.length, this.#below(text.length), this.#below(text.length)]);
    const put = (piece: string, cut = this.#below(2)): string =>
      text.slice(0, at) + piece + text.slice(at + cut);
    const character = (): string => this.#character(text, place);
    const drawn = (draw: () => string, length: number): string => Array.from({ length }, draw).join('');
    const swapMatch = (pattern: RegExp, piece: string): string => {
      const match = this.#pick([...text.matchAll(pattern)]);
      return match ? text.slice(0, match.index) + piece + text.slice(match.index + match[0].length) : text;
    };
    const other = this.#pick(parts).value;
    return this.#oneOf(
      () => put(character()),
      () => put(character()),
      () => put(character().repeat(2 + this.#below(3))),
      () => put(this.#landmarkText(), 0),
      () => swapMatch(/[\p{L}\d]+/gu, this.#landmarkText()),
      () => swapMatch(/\d+/g, String(Math.abs(Math.round(this.#number(0, place, parts))))),
      () => drawn(character, this.#below(3)),
      () => drawn(character, Math.min(this.#length(), 30)),
      () => resized(text, this.#length()) as string,
      () =>
        [text, this.#pick(this.#seen.get(place) ?? [text])]
          .filter((each) => typeof each === 'string')
          .join(/\s/.exec(text)?.[0] ?? ''),
      () =>
        typeof other === 'string'
          ? other.slice(this.#below(other.length)).slice(0, 1 + this.#below(other.length))
          : text,
      () =>
        this.#pick([
          text.toUpperCase(),
          text.toLowerCase(),
          [...text].reverse().join(''),
          text + [...text].reverse().join(''),
        ]),
    ).toWellFormed();
  }

  /** A character that the examples or the code have, or one beside it in its alphabet or in the code table. */
  #character(text: string, place: string): string {
    const example = this.#pick(this.#seen.get(place) ?? [text]);
    const used = this.#pick([...`${text}${typeof example === 'string' ? example : ''}`]) ?? 'a';
    const alphabet = ALPHABETS.find((letters) => letters.includes(used)) ?? used;
    const coded = (code: number): string =>
      Number.isInteger(code) && code >= 32 && code < 127 ? String.fromCharCode(code) : used;
    const marked = this.#pick([...this.#landmarkText()]) ?? used;
    return this.#oneOf(
      () => used,
      () => used,
      () => this.#pick([...alphabet]),
      () => this.#pick([alphabet[0], alphabet.at(-1), used.toUpperCase(), used.toLowerCase()]) as string,
      () => marked,
      () => coded(this.#near(marked.charCodeAt(0))),
      () => coded(this.#landmarkNumber()),
    );
  }
}
