import { isFields, tagOf, type Value } from '#core/value/value.ts';

// Tasks promise things about their inputs: "a positive integer", "a sorted list", "of equal length".
// A trait is the breach of such a promise. If no fixture has it, the task may well rule it out.

const CHARACTERS = {
  digit: /\d/,
  'digit above one': /[2-9]/,
  lower: /\p{Ll}/u,
  upper: /\p{Lu}/u,
  'leading space': /^\s/,
  'trailing space': /\s$/,
  'double space': /\s\s/,
  'leading zero': /(?<![\d.])0\d/,
  'leading mark': /^[^\p{L}\d\s]/u,
  'trailing mark': /[^\p{L}\d\s]$/u,
  'double mark': /[^\p{L}\d\s]{2}/u,
  'letter beside digit': /\p{L}\d|\d\p{L}/u,
};

function isBalanced(text: string): boolean {
  const open: number[] = [];
  for (const character of text.replace(/[^()[\]{}]/g, '')) {
    if ('([{'.includes(character)) open.push('([{'.indexOf(character));
    else if (open.pop() !== ')]}'.indexOf(character)) return false;
  }
  return open.length === 0;
}

function textTraits(text: string): Record<string, boolean> {
  return {
    empty: text === '',
    unbalanced: !isBalanced(text),
    'unbalanced word': !text.split(' ').every(isBalanced),
    'not a number': Number.isNaN(Number(text)),
    'not a date': Number.isNaN(Date.parse(text)) || !/^\d{4}-\d\d-\d\d/.test(text),
    ...Object.fromEntries(Object.entries(CHARACTERS).map(([name, pattern]) => [name, pattern.test(text)])),
  };
}

function listTraits(items: Value[]): Record<string, boolean> {
  const keys = items.map((item) => JSON.stringify(item));
  const lengths = items.flatMap((item) => (Array.isArray(item) ? [item.length] : []));
  return {
    empty: items.length === 0,
    single: items.length === 1,
    repeats: new Set(keys).size < keys.length,
    unsorted: items.some((item, at) => typeof item === 'number' && item < (items[at - 1] as number)),
    ragged: new Set(lengths).size > 1,
    oblong: lengths.some((length) => length !== items.length),
    'not a pair': items.length !== 2,
  };
}

/** How two arguments stand to each other. */
function pairTraits(first: Value, second: Value): Record<string, boolean> {
  const size = (value: Value): number =>
    typeof value === 'number'
      ? value
      : typeof value === 'string' || Array.isArray(value)
        ? value.length
        : NaN;
  const [a, b] = [size(first), size(second)];
  return { smaller: a < b, larger: a > b };
}

/** Calls `visit` on a value and all its parts. The items of a list share a place; fields have their own. */
export function visitParts(value: Value, place: string, visit: (part: Value, place: string) => void): void {
  visit(value, place);
  if (Array.isArray(value)) for (const item of value) visitParts(item, `${place}[]`, visit);
  else if (isFields(value))
    for (const [key, item] of Object.entries(value)) visitParts(item, `${place}.${key}`, visit);
}

const MOST_PAIRED = 6;

export function traitsOf(args: readonly Value[]): Set<string> {
  const traits = new Set<string>();
  const add = (place: string, found: Record<string, boolean>): void => {
    for (const [name, holds] of Object.entries(found)) if (holds) traits.add(`${place} ${name}`);
  };
  args.forEach((arg, index) => {
    visitParts(arg, String(index), (part, place) => {
      if (typeof part === 'number')
        add(place, { negative: part < 0, zero: part === 0, fraction: !Number.isInteger(part) });
      else if (typeof part === 'string' && !/\.\$(date|bigint)$/.test(place)) add(place, textTraits(part));
      else if (Array.isArray(part)) add(place, listTraits(part));
      else if (tagOf(part)?.[0] === '$bigint') add(place, { negative: JSON.stringify(part).includes('-') });
    });
    if (index < MOST_PAIRED)
      args.slice(0, index).forEach((other, at) => add(`${at},${index}`, pairTraits(other, arg)));
  });
  return traits;
}
