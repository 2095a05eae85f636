import { isFields, tagOf, type Fields, type Value } from './value.ts';

/**
 * Structural equality. Order is ignored in object keys, Maps and Sets, and 0 equals -0.
 * `actual` comes from a guest, so nothing about its shape is assumed.
 */
export function sameValue(expected: Value, actual: Value, tolerance: number): boolean {
  const same = (a: Value, b: Value): boolean => sameValue(a, b, tolerance);
  if (typeof expected === 'number')
    return typeof actual === 'number' && sameNumber(expected, actual, tolerance);
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      expected.length === actual.length &&
      expected.every((item, index) => same(item, actual[index] as Value))
    );
  }
  if (!isFields(expected)) return expected === actual;

  const [tag, content] = tagOf(expected) ?? [];
  if (tag === '$opaque') return false;
  if (tag === '$number' && content === '-0') return actual === 0;
  if (!isFields(actual)) return false;
  const [actualTag, actualContent] = tagOf(actual) ?? [];
  if (tag !== actualTag) return false;
  if (tag === '$map' || tag === '$set') {
    return (
      Array.isArray(content) && Array.isArray(actualContent) && sameMembers(content, actualContent, same)
    );
  }
  if (tag === '$object') {
    return isFields(content) && isFields(actualContent) && sameFields(content, actualContent, same);
  }
  return sameFields(expected, actual, same);
}

type Same = (a: Value, b: Value) => boolean;

function sameNumber(expected: number, actual: number, tolerance: number): boolean {
  if (expected === actual) return true;
  if (tolerance === 0 || (Number.isInteger(expected) && Number.isInteger(actual))) return false;
  // In a large number the last few bits are worth more than any sensible tolerance.
  return Math.abs(expected - actual) <= Math.max(tolerance, 4 * Number.EPSILON * Math.abs(expected));
}

function sameFields(expected: Fields, actual: Fields, same: Same): boolean {
  const keys = Object.keys(expected);
  return (
    keys.length === Object.keys(actual).length &&
    keys.every((key) => Object.hasOwn(actual, key) && same(expected[key] as Value, actual[key] as Value))
  );
}

function sameMembers(expected: Value[], actual: Value[], same: Same): boolean {
  if (expected.length !== actual.length) return false;
  // Sorted alike, equal collections match at the head, which keeps large ones from taking quadratic time.
  const sorted = (items: Value[]): Value[] =>
    items
      .map((item) => [JSON.stringify(item), item] as const)
      .sort(([a], [b]) => (a < b ? -1 : Number(a > b)))
      .map(([, item]) => item);
  const unmatched = sorted(actual).reverse();
  return sorted(expected).every((item) => {
    const index = unmatched.findLastIndex((other) => same(item, other));
    return index >= 0 && unmatched.splice(index, 1).length > 0;
  });
}
