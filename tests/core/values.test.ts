import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunksOf } from '#core/chunks.ts';
import { sameValue } from '#core/value/compare.ts';
import { showValue } from '#core/text/describe.ts';
import { valueSchema } from '#core/value/schema.ts';
import { decode, encode } from '#core/value/value.ts';

const same = (a: unknown, b: unknown, tolerance = 1e-9) =>
  sameValue(encode(a), JSON.parse(JSON.stringify(encode(b))), tolerance);

test('no two of the values that JSON would confuse are equal', () => {
  const values = [
    ...[undefined, null, NaN, Infinity, -Infinity, 0, '', false, 1, 1n, '1', 'NaN'],
    ...[{}, [], new Map(), new Set(), new Map([[1, 1]]), new Set([1]), [1], [[1, 1]], new Uint8Array([1])],
    ...[{ a: undefined }, [undefined], [null], new Date(0), new Date(NaN), '1970-01-01T00:00:00.000Z'],
    ...[/a/, new Error('a'), { $undefined: true }, { $number: 'NaN' }, { $object: { $number: 'NaN' } }],
  ];
  values.forEach((a, i) => values.forEach((b, j) => expect(same(a, b), `${i} and ${j}`).toBe(i === j)));
});

test('what cannot be carried equals nothing, not even itself', () => {
  const circle: unknown[] = [];
  circle.push(circle);
  for (const value of [
    () => 1,
    Symbol('a'),
    circle,
    Promise.resolve(),
    new WeakMap(),
    [].values(),
    Object(1),
  ]) {
    expect(same(value, value)).toBe(false);
  }
});

test('an object cannot pass for another value through toJSON or valueOf', () => {
  expect(same(2, { toJSON: () => 2, valueOf: () => 2 })).toBe(false);
});

test('order does not matter in keys, Maps and Sets, and does in arrays', () => {
  expect(same({ a: 1, b: new Set([1, 2]) }, { b: new Set([2, 1]), a: 1 })).toBe(true);
  expect(same(new Map(Object.entries({ a: 1, b: 2 })), new Map(Object.entries({ b: 2, a: 1 })))).toBe(true);
  expect(same(new Map(Object.entries({ a: 1, b: 2 })), new Map(Object.entries({ a: 2, b: 1 })))).toBe(false);
  expect(same([1, 2], [2, 1])).toBe(false);
});

test('the tolerance never lets one integer pass for another', () => {
  expect(same(0.3, 0.1 + 0.2)).toBe(true);
  expect(same(0.3, 0.1 + 0.2, 0)).toBe(false);
  expect(same(5, 6, 10)).toBe(false);
  expect(same(1000.5, 1001.5, 0.01)).toBe(false);
});

test.each([
  [0.33, 1 / 3, 0.005, true],
  [0.07, 1 / 15, 0.01, true],
  [0.083333, 1 / 12, 1e-6, true],
  [0.012345679, 1 / 81, 1e-9, true],
  [0.33, 1 / 3, 0.001, false],
  [0.07, 0.076, 0.01, false],
  [0.002, 0.0024, 0.01, false],
  [5e-9, 5.4e-9, 1e-9, false],
])('%d as a rounding of %d, with a tolerance of %d: %s', (expected, actual, tolerance, passes) => {
  expect(same(expected, actual, tolerance)).toBe(passes);
});

test('any value survives the trip to an isolate and back', async () => {
  const anything = fc.anything({ withBigInt: true, withDate: true, withMap: true, withSet: true });
  await fc.assert(
    fc.property(anything, (value) => {
      const wire = valueSchema.parse(JSON.parse(JSON.stringify(encode(value))));
      expect(same(value, decode(wire), 0)).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('values are shown as JavaScript', () => {
  expect(showValue(encode([1n, undefined, NaN, new Map([['a b', { c: 'd' }]])]))).toBe(
    '[1n, undefined, NaN, new Map([["a b", { c: "d" }]])]',
  );
});

test('text is split for storage without breaking a character', () => {
  const text = `a${'😀'.repeat(600_000)}`;
  const chunks = chunksOf(text);
  expect(chunks.length).toBeGreaterThan(2);
  expect(chunks.every((chunk) => chunk.isWellFormed())).toBe(true);
  expect(chunks.join('') === text).toBe(true);
});
