import { DAY_MS } from '#core/days.ts';
import { isFields, tagOf, type Fields, type Value } from '#core/value/value.ts';
import { visitParts } from './traits.ts';

const ALPHABETS = ['abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', '0123456789'];

/** Makes small random changes to arguments, out of the material that the examples have in the same place. */
export class Variations {
  readonly #random: () => number;
  readonly #seen = new Map<string, Value[]>();
  readonly #characters = new Map<string, string[]>();

  constructor(examples: readonly Value[][], random: () => number) {
    this.#random = random;
    const keep = (part: Value, place: string): void => {
      if (!this.#seen.get(place)?.push(part)) this.#seen.set(place, [part]);
    };
    for (const args of examples) args.forEach((arg, index) => visitParts(arg, String(index), keep));
  }

  /** One change in one argument. Now and then all lists change length together, as some tasks need. */
  of(args: readonly Value[]): Value[] {
    if (args.length > 1 && this.#random() < 0.1) {
      const grow = this.#random() < 0.5;
      return args.map((arg) => {
        if (typeof arg !== 'string' && !Array.isArray(arg)) return arg;
        if (!grow) return arg.slice(1);
        return typeof arg === 'string' ? arg + ([...arg][0] ?? '') : [...arg, ...arg.slice(0, 1)];
      });
    }
    const chosen = this.#below(args.length);
    return args.map((arg, index) => (index === chosen ? this.#vary(arg, String(index)) : arg));
  }

  #below(count: number): number {
    return Math.floor(this.#random() * count);
  }

  #pick<Item>(items: readonly Item[]): Item {
    return items[this.#below(items.length)] as Item;
  }

  #another(place: string, otherwise: Value): Value {
    return this.#pick(this.#seen.get(place) ?? [otherwise]);
  }

  #step(): number {
    return this.#pick([-1, 1]) * this.#pick([1, 1, 1, 2, 2, 3, 4, 5, 10]);
  }

  #vary(value: Value, place: string): Value {
    if (typeof value === 'boolean') return !value;
    if (value === null || this.#random() < 0.1) return this.#another(place, value);
    if (typeof value === 'number') return this.#number(value, place);
    if (typeof value === 'string') return this.#text(value, place);
    if (!Array.isArray(value)) return this.#fields(value, place);
    const fresh = (): Value[] => (this.#seen.has(`${place}[]`) ? [this.#another(`${place}[]`, null)] : []);
    return this.#sequence(value, fresh, (item) => this.#vary(item, `${place}[]`));
  }

  #number(value: number, place: string): number {
    const other = this.#another(place, value);
    const between = value + ((typeof other === 'number' ? other : 0) - value) * this.#random();
    const near = [value + this.#step(), value + this.#step(), value + this.#step()];
    const varied = this.#pick([...near, between, between, value * 2, value / 2, -value]);
    const decimals = Math.min(12, String(value).split('.')[1]?.length ?? 0);
    const nudge = decimals > 0 && this.#random() < 0.5;
    const result = Number((nudge ? value + this.#step() / 10 ** decimals : varied).toFixed(decimals)) + 0;
    const overflows = Number.isSafeInteger(value) && !Number.isSafeInteger(result);
    return Number.isFinite(result) && !overflows ? result : value;
  }

  #text(text: string, place: string): string {
    const example = (): string => {
      const other = this.#another(place, text);
      return typeof other === 'string' ? other : text;
    };
    const way = this.#random();
    if (way < 0.35 && /[^\p{L}\d]/u.test(text)) {
      // Whole words and numbers, with the separators kept between them.
      const separator = /[\s,;/|]+/.exec(text)?.[0];
      if (separator) {
        const word = (): string[] => [this.#pick(example().split(separator))];
        return this.#sequence(text.split(separator), word, () => word().join('')).join(separator);
      }
    }
    if (way < 0.5 && /\d/.test(text)) {
      const { 0: digits, index } = this.#pick([...text.matchAll(/\d{1,9}/g)]);
      const varied = String(Math.abs(Number(digits) + this.#step()));
      const padded = digits.startsWith('0') ? varied.padStart(digits.length, '0') : varied;
      return text.slice(0, index) + padded + text.slice(index + digits.length);
    }
    const piece = (): string[] => {
      const characters = [...example()];
      const start = this.#below(characters.length);
      return characters.slice(start, start + this.#pick([1, 1, 2, 3, characters.length]));
    };
    return this.#sequence([...text], piece, (character) => this.#character(character, place)).join('');
  }

  /** A letter for a letter and a digit for a digit. A small alphabet, such as 0 and 1, is kept to. */
  #character(character: string, place: string): string {
    if (!this.#characters.has(place)) {
      const texts = (this.#seen.get(place) ?? []).filter((text) => typeof text === 'string');
      this.#characters.set(place, [...new Set(texts.join(''))]);
    }
    const used = this.#characters.get(place) as string[];
    const alphabet = ALPHABETS.find((letters) => letters.includes(character));
    const alike = used.filter((other) => ALPHABETS.find((letters) => letters.includes(other)) === alphabet);
    return this.#pick(alike.length > 1 ? alike : used) ?? character;
  }

  #sequence<Item>(items: readonly Item[], fresh: () => Item[], change: (item: Item) => Item): Item[] {
    if (items.length === 0) return fresh();
    const [at, other] = [this.#below(items.length), this.#below(items.length)];
    const [item, otherItem] = [items[at] as Item, items[other] as Item];
    const changed = (): Item[] => items.with(at, change(item));
    return this.#pick([
      changed,
      changed,
      changed,
      () => items.toSpliced(at, 1),
      () => items.toSpliced(at, 0, item),
      () => items.toSpliced(this.#below(items.length + 1), 0, ...fresh().slice(0, 100)),
      () => [...items, ...fresh()],
      () => items.with(at, otherItem).with(other, item),
      () => items.slice(Math.min(at, other), Math.max(at, other) + this.#below(2)),
    ])();
  }

  #fields(fields: Fields, place: string): Value {
    const [tag, content] = tagOf(fields) ?? [];
    const inner = `${place}.${tag}`;
    switch (tag) {
      case undefined: {
        const keys = Object.keys(fields);
        if (keys.length === 0) return this.#another(place, fields);
        const key = this.#pick(keys);
        return { ...fields, [key]: this.#vary(fields[key] as Value, `${place}.${key}`) };
      }
      case '$bigint':
        return { $bigint: String(BigInt(content as string) + BigInt(this.#step())) };
      case '$date': {
        const time = Date.parse(content as string) + this.#step() * this.#pick([1, 1, 7, 30]) * DAY_MS;
        return { $date: new Date(time).toJSON() };
      }
      case '$set':
        return { $set: this.#vary(content as Value, inner) };
      case '$bytes':
        return { $bytes: (this.#vary(content as Value, inner) as number[]).map((byte) => byte & 255) };
      case '$map': {
        const entry = (): Value[] =>
          this.#seen.has(`${inner}[]`) ? [this.#another(`${inner}[]`, null)] : [];
        const change = (pair: Value): Value => {
          const [key, item] = pair as [Value, Value];
          const varied = this.#vary(item, `${inner}[][]`);
          return [key, typeof varied === typeof item && isFields(varied) === isFields(item) ? varied : item];
        };
        return { $map: this.#sequence(content as Value[], entry, change) };
      }
      default:
        return this.#another(place, fields);
    }
  }
}
