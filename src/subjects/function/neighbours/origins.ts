import { isFields, tagOf, type Value } from '#core/value/value.ts';

/** In characters of JSON. A longer fresh input costs too much to make, to run and to show. */
export const MOST_INPUT_CHARS = 20_000;
/** What is kept of a fixture, which leaves it room to grow. */
const MOST_ORIGIN_CHARS = 5_000;
const MOST_ORIGINS_CHARS = 200_000;

/** The value with no list, text or object of more than `most` parts. */
function cut(value: Value, most: number): Value {
  if (typeof value === 'string') return value.slice(0, 10 * most).toWellFormed();
  if (Array.isArray(value)) return value.slice(0, most).map((item) => cut(item, most));
  if (!isFields(value)) return value;
  const [tag] = tagOf(value) ?? [];
  if (tag && !['$map', '$set', '$bytes', '$object'].includes(tag)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .slice(0, most)
      .map(([key, item]) => [key, cut(item, most)]),
  );
}

/** The arguments that fresh inputs are made from. Long ones are cut short, so that the work does not grow with the fixtures. */
export function originsOf(calls: readonly Value[][]): Value[][] {
  let total = 0;
  return calls.flatMap((args) => {
    for (const most of [Infinity, 64, 16, 4, 2]) {
      const short = most === Infinity ? args : args.map((arg) => cut(arg, most));
      const { length } = JSON.stringify(short);
      if (length <= MOST_ORIGIN_CHARS) return (total += length) <= MOST_ORIGINS_CHARS ? [short] : [];
    }
    return [];
  });
}
