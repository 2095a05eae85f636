import { expect, test } from 'vitest';
import { seededRandom } from '#core/random.ts';
import { healRate, passRates } from '#suite/statistics.ts';

const samples = (runs: number, healed: number[]) => healed.map((healed) => ({ runs, healed }));
const many = (count: number, value: number) => Array<number>(count).fill(value);
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 3));

test('with one run a scenario, the interval is the Wilson interval', () => {
  expect(healRate(samples(1, [...many(8, 1), 0, 0]))).toEqual({ rate: 0.8, interval: near(0.4902, 0.9433) });
  expect(healRate(samples(1, [...many(81, 1), ...many(182, 0)]))?.interval).toEqual(near(0.2553, 0.3662));
  expect(healRate(samples(1, many(20, 0)))?.interval).toEqual([0, ...near(0.1611)]);
});

test('repeats that all agree narrow nothing', () => {
  expect(healRate(samples(5, [...many(8, 5), 0, 0]))?.interval).toEqual(near(0.4902, 0.9433));
  expect(healRate(samples(50, many(10, 50)))?.interval).toEqual([...near(0.7225), 1]);
  expect(healRate(samples(100, [50]))?.interval).toEqual(near(0.0546, 0.9454));
});

test('repeats that partly agree count as their number over the design effect', () => {
  // Variances: 4/3 × (4 + 1 + 1 + 4) / 16² clustered, and 0.25 / 15 independent. So 16 runs count as 5.12.
  expect(healRate(samples(4, [4, 3, 1, 0]))?.interval).toEqual(near(0.1726, 0.8274));
});

test('repeats never count for more than their number', () => {
  expect(healRate(samples(2, many(5, 1)))?.interval).toEqual(near(0.2366, 0.7634));
});

test('the interval covers the true rate about 95 times in 100 when scenarios differ in difficulty', () => {
  const random = seededRandom(7);
  const covered = many(2_000, 0).filter(() => {
    // Difficulties are the square of a uniform number, whose mean is a third.
    const healed = many(30, 0)
      .map(() => random() ** 2)
      .map((chance) => many(8, 0).filter(() => random() < chance).length);
    const [low, high] = healRate(samples(8, healed))!.interval;
    return low <= 1 / 3 && 1 / 3 <= high;
  });
  expect(covered.length / 2_000).toBeGreaterThan(0.93);
  expect(covered.length / 2_000).toBeLessThan(0.97);
});

test('pass@k and pass^k are the chances of drawing k runs without replacement', () => {
  // Of the 10 pairs among 5 runs with 2 heals, 3 hold no heal and 1 holds both.
  const [any, all] = near(0.7, 0.1);
  expect(passRates(samples(5, [2]), 2)).toEqual({ k: 2, any, all, scenarios: 1 });
  expect(passRates(samples(3, [3, 1, 0, 2]), 3)).toEqual({ k: 3, any: 0.75, all: 0.25, scenarios: 4 });
});

test('scenarios with too few judged runs are left out, and none gives no figure', () => {
  expect(passRates([...samples(2, [2]), ...samples(1, [0])], 2)).toMatchObject({ all: 1, scenarios: 1 });
  expect(passRates(samples(1, [1]), 2)).toBeNull();
  expect(healRate(samples(0, [0]))).toBeNull();
});
