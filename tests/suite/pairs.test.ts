import { expect, test } from 'vitest';
import { NO_USAGE } from '#core/agent/usage.ts';
import { seededRandom } from '#core/random.ts';
import { comparableSchema, compareSuites } from '#suite/compare.ts';
import { reportOf } from '#suite/report.ts';
import { pairedDifference } from '#suite/statistics.ts';
import { reportText } from '#suite/text.ts';
import type { Result, SuiteRecord } from '#suite/types.ts';

const ENDINGS: Record<string, Pick<Result, 'verdict' | 'reason'>> = {
  H: { verdict: 'HEALED', reason: null },
  F: { verdict: 'FAILED', reason: 'gave_up' },
  O: { verdict: 'FAILED', reason: 'overfit' },
  I: { verdict: 'FAILED', reason: 'incomplete' },
  E: { verdict: 'ERROR', reason: 'model_unavailable' },
};
const many = (count: number, value: number) => Array<number>(count).fill(value);
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 7));

/** Each contender's runs: a word for each scenario, and a letter for each repeat. */
function report(runs: Record<string, string>, result: Partial<Result> = {}, plan: Partial<SuiteRecord> = {}) {
  const columns = Object.values(runs).map((words) => words.split(' '));
  const trials = columns.flatMap((words, contender) =>
    words.flatMap((word, scenario) =>
      [...word].map((letter, index) => ({
        ...{ scenario, contender, repeat: index + 1, seed: 0, runId: null, retried: [] },
        result: {
          ...ENDINGS[letter]!,
          message: '',
          attempts: 1,
          usage: NO_USAGE,
          ms: 1_000 * (index + 1),
          ...result,
        },
      })),
    ),
  );
  return reportOf({
    ...{
      id: 'id',
      name: 'Suite',
      createdAt: '',
      seed: 1,
      concurrency: 1,
      maxCostUsd: null,
      history: [],
      trials,
    },
    ...({ conversation: 'fresh', editFormat: 'anchors', start: 'reference' } as const),
    repeat: columns[0]![0]!.length,
    contenders: Object.keys(runs).map((label) => ({ name: 'pi', model: 'a/b', label, priced: true })),
    scenarios: columns[0]!.map((_, row) => ({ name: `s${row}`, version: null, digest: null })),
    progress: {} as SuiteRecord['progress'],
    ...plan,
  });
}

// The intervals are those of statsmodels 0.15: the mean of the runs' differences with the two added scenarios,
// by OLS with scenarios as clusters and no small-sample correction. Bonett and Price's formula agrees on the first five.
test.each([
  [1, 7, 21, -0.50835931, -0.01337982],
  [30, 12, 164, 0.03187166, 0.18499581],
  [3, 0, 3, -0.10121803, 1],
  [0, 0, 10, -0.23098397, 0.23098397],
  [8, 0, 8, 0.42812298, 1],
])('%i wins and %i losses in %i scenarios give the interval %f to %f', (wins, losses, count, low, high) => {
  expect(
    pairedDifference([...many(wins, 1), ...many(losses, -1), ...many(count - wins - losses, 0)]),
  ).toEqual({
    difference: expect.closeTo((wins - losses) / count, 9),
    interval: near(low, high),
  });
});

test('repeats are clustered by scenario, in a pair and in a heal rate', () => {
  const { pairs, contenders } = report({
    A: 'HHHH HHHF HHHH HHFF FFFF HHHH HFFF HHHF HHHH HHFF',
    B: 'HHFF HHHF HFFF FFFF FFFF HHHH HHFF HFFF HHHF FFFF',
  });
  expect(pairs).toMatchObject([
    {
      ...{ a: 'A', b: 'B', scenarios: 10, difference: 0.275, interval: near(-0.05641826, 0.51475159) },
      ...{ better: null, aBetterOn: ['s0', 's2', 's3', 's7', 's8', 's9'], bBetterOn: ['s6'] },
      summary: expect.stringMatching(/^The data cannot tell.*"A" is at \+27\.5 points.*-5\.6 to \+51\.5/),
    },
  ]);
  // statsmodels' Wilson interval, on the 17.9 runs that its cluster-robust variance makes of these 40.
  expect(contenders[0]?.interval).toEqual(near(0.4447916, 0.84336911));
});

test('many repeats of two scenarios name no winner, and one run of eight does', () => {
  const [all, none] = ['H'.repeat(50), 'F'.repeat(50)];
  expect(report({ A: `${all} ${all}`, B: `${none} ${none}` }).pairs[0]).toMatchObject({
    difference: 1,
    better: null,
  });
  const clear = report({ A: 'F F F F F F F F', B: 'H H H H H H H H' });
  expect(clear.pairs[0]).toMatchObject({ difference: -1, better: 'B' });
  expect(reportText(clear, null)).toContain(
    '"B" is better than "A": +100 points on 8 scenarios (95% interval +42.8 to +100).\n  "B" did better on s0, s1',
  );
});

test('a run is compared only with the one that met the same fault', () => {
  expect(report({ A: 'HF HH EE', B: 'EF HH HH', C: 'EE EE EE' }).pairs).toMatchObject([
    { a: 'A', b: 'B', scenarios: 2, difference: 0, aBetterOn: [], bBetterOn: [] },
    {
      b: 'C',
      scenarios: 0,
      difference: null,
      interval: null,
      summary: expect.stringContaining('no scenario'),
    },
    { a: 'B', b: 'C' },
  ]);
});

test.each([
  [10, 1],
  [40, 1],
  [10, 5],
  [40, 5],
])('equal contenders are rarely given a winner, on %i scenarios with %i repeats', (scenarios, repeats) => {
  const random = seededRandom(11);
  // Each has strengths of its own, which repeats confirm and which cancel over all scenarios.
  const rate = (chance: number) => many(repeats, 0).filter(() => random() < chance).length / repeats;
  const winners = many(2_000, 0).filter(() => {
    const [low, high] = pairedDifference(
      many(scenarios, 0).map(() => rate(random()) - rate(random())),
    ).interval!;
    return low > 0 || high < 0;
  });
  expect(winners.length / 2_000).toBeLessThan(0.065);
});

test('incomplete repairs are counted apart from overfit ones, and ERROR runs are in no mean', () => {
  expect(report({ A: 'HIE IOE' }).contenders).toMatchObject([
    { healRate: 0.25, incompleteRate: 0.5, overfitRate: 0.25, meanMs: 1_500 },
  ]);
});

test('usage that never arrived is shown as unknown, and is in no figure', () => {
  const usage = { ...NO_USAGE, costUsd: 0.018, unreported: { requests: 1, mostUsd: 0.2 } };
  const suite = report({ A: 'H H' }, { usage });
  expect(suite.contenders).toMatchObject([{ costPerHealUsd: 0.018 }]);
  expect(reportText(suite, null)).toMatch(/\$0\.036 \+ unknown[^]*2 requests reported no usage.*\$0\.40/);
});

test('a comparison names each setting that differs, the rules included, even for a report that states none', () => {
  const { rules, pairs, ...released } = report({ A: 'H' }, {}, { conversation: 'kept', start: null });
  const contenders = [
    { name: 'pi' as const, model: 'a/b', label: 'A', priced: true, effort: 'low' as const },
  ];
  const later = report({ A: 'F' }, { rules: 2 }, { seed: 2, contenders });
  const comparison = compareSuites(comparableSchema.parse(released), later);
  expect(comparison.differences.map(Object.values)).toEqual([
    ['version of the verdict rules', '1', '2'],
    ['seed', '1', '2'],
    ['conversation', 'kept', 'fresh'],
    ['start', 'build', 'reference'],
    ['effort', 'default', 'low'],
  ]);
  expect(reportText(later, comparison)).toContain('settings differ: seed: 1 before, 2 now');
  expect(compareSuites(later, later).differences).toEqual([]);
});
