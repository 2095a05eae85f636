import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { hiddenFlags, keepHidden, markHidden } from '#core/scenario/hidden.ts';

const calls = (...numbers: number[]): { args: number[]; hidden?: boolean }[] =>
  numbers.map((n) => ({ args: [n] }));
const hiddenIn = (fixtures: ReturnType<typeof calls>) => {
  const flags = hiddenFlags(fixtures);
  return fixtures.filter((_, index) => flags[index]).map(({ args }) => args[0]);
};
const SIX = calls(1, 2, 3, 4, 5, 6);

test('however fixtures are moved, removed, added or marked, a hidden one stays so', async () => {
  const changes = fc.tuple(fc.shuffledSubarray(calls(1, 2, 3, 4, 5, 6, 7, 8)), fc.boolean());
  await fc.assert(
    fc.property(changes, ([moved, marks]) => {
      const after = marks ? [...moved, { args: [9], hidden: true }] : moved;
      const left = [3, 6].filter((n) => after.some(({ args }) => args[0] === n));
      expect(hiddenIn(keepHidden(markHidden(SIX), after))).toEqual(expect.arrayContaining(left));
    }),
  );
});

test('a visible one stays visible, `hidden: false` unhides, and a harmless change adds no mark', () => {
  expect(hiddenIn(keepHidden(markHidden(SIX), calls(2, 3, 4, 5, 6)))).toEqual([3, 6]);
  expect(hiddenIn(keepHidden(markHidden(SIX), SIX.with(2, { args: [3], hidden: false })))).toEqual([6]);
  expect(keepHidden(markHidden(SIX), calls(1, 2, 3, 4))).toEqual(calls(1, 2, 3, 4));
});

test('a spared fixture is marked visible when no other mark would end the rule', () => {
  expect(hiddenIn(markHidden(calls(1, 2, 3), [false, false, false]))).toEqual([]);
});
