import { isFields, mapFields, tagOf, type Fields, type Value } from './value.ts';

/** How far a number may be off: a scenario's `tolerance`, or a test of its own. */
export type Tolerance = number | ((expected: number, actual: number) => boolean);

/** A tolerance above this share is also a bound on the distance, so that 0.005 never lets a price be off by a cent. */
const COARSE = 1e-6;
/** People round numbers from this size up to some decimals. A smaller one, such as 5e-9, is taken as exact. */
const LEAST_ROUNDED = 0.001;

/**
 * Structural equality. Order is ignored in object keys, Maps and Sets, and 0 equals -0.
 * `actual` comes from a guest, so nothing about its shape is assumed.
 */
export function sameValue(expected: Value, actual: Value, tolerance: Tolerance): boolean {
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

function sameNumber(expected: number, actual: number, tolerance: Tolerance): boolean {
  if (expected === actual) return true;
  if (typeof tolerance === 'function') return tolerance(expected, actual);
  if (tolerance === 0 || (Number.isSafeInteger(expected) && Number.isSafeInteger(actual))) return false;
  // Zero has no size for a tolerance to be a share of.
  const size = Math.abs(expected) || 1;
  const allowed = Math.min(tolerance * size, Math.max(tolerance, COARSE * size));
  const rounding = size >= LEAST_ROUNDED && size > tolerance ? Math.min(tolerance, halfLastDigit(size)) : 0;
  return isWithin(expected, actual, Math.max(allowed, rounding));
}

/** The most that rounding to a number's own digits can have changed it: 0.005 for 0.33. */
function halfLastDigit(size: number): number {
  const [digits = '', exponent] = size.toExponential().replace('.', '').split('e');
  return 5 * 10 ** (Number(exponent) - digits.length);
}

/** In a large number the last few bits are worth more than any sensible tolerance. */
function isWithin(expected: number, actual: number, distance: number): boolean {
  return Math.abs(expected - actual) <= Math.max(distance, 4 * Number.EPSILON * Math.abs(expected));
}

/** A tolerance that is a distance, whatever the number's size. */
export function absolute(distance: number): Tolerance {
  return (expected, actual) =>
    distance > 0 &&
    !(Number.isInteger(expected) && Number.isInteger(actual)) &&
    isWithin(expected, actual, distance);
}

/** Whether two values that are the same also list their Maps and Sets in the same order. */
export function sameOrder(expected: Value, actual: Value, tolerance: Tolerance): boolean {
  const listed = (value: Value): Value => {
    if (Array.isArray(value)) return value.map(listed);
    if (!isFields(value)) return value;
    const [tag, content] = tagOf(value) ?? [];
    return tag === '$map' || tag === '$set' ? listed(content as Value) : mapFields(value, listed);
  };
  return sameValue(listed(expected), listed(actual), tolerance);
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
