import { afterAll, expect, test } from 'vitest';
import type { Fixture } from '#core/scenario/scenario.ts';
import type { Value } from '#core/value/value.ts';
import { Neighbours } from '#subjects/function/neighbours/index.ts';
import { judgeOverfit } from '#subjects/function/overfit/index.ts';
import { Verifier } from '#subjects/function/verifier.ts';
import { GuestPool } from '#local/guests/pool.ts';

const pool = new GuestPool();
afterAll(() => pool.close());

type Case = {
  correct: string;
  faulted?: string;
  source: string;
  pairs: [Value, Value][];
  hidden?: Fixture[];
};

async function judge({ pairs, hidden = [], ...programs }: Case, seed = 1) {
  let isolates = 0;
  const verifier = new Verifier(
    { run: (job) => (isolates++, pool.run(job)) },
    { export: 'f', tolerance: 1e-9 },
    seed,
  );
  const [correct, source, faulted] = [programs.correct, programs.source, programs.faulted].map(
    (body) => body && `export const f = ${body}`,
  ) as [string, string, string | undefined];
  const visible = pairs.map(([arg, answer]) => ({ args: [arg], expect: answer }));
  const { failed, steps } = await verifier.check(source, visible);
  expect(failed).toEqual([]);
  const fault = faulted
    ? { source: faulted, failing: (await verifier.check(faulted, visible)).failures.map(({ args }) => args) }
    : null;
  isolates = 0;
  const finding = await judgeOverfit(
    verifier,
    { source, steps },
    { correct, reference: correct, fault, visible },
    hidden,
  );
  return { ...finding, isolates };
}

const FIB = '(n) => { let [a, b] = [0, 1]; while (n-- > 0) [a, b] = [b, a + b]; return a }';
const WEEK = `['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat']`;
const DAYS_IN_MONTH = '(m) => new Date(Date.UTC(2001, m, 0)).getUTCDate()';
const TABLE_OF_DAYS = '(m) => [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][m - 1]';
const SOME_MONTHS: Case['pairs'] = [
  [1, 31],
  [2, 28],
  [4, 30],
  [12, 31],
];
const square = {
  correct: '(n) => n * n',
  faulted: '(n) => n * 2',
  pairs: [
    [2, 4],
    [5, 25],
    [9, 81],
  ],
} satisfies Partial<Case>;

test.each<[string, Case]>([
  [
    'a special case that is the whole repair',
    {
      correct: '(n) => (n <= 1 ? 1 : n * f(n - 1))',
      faulted: '(n) => (n <= 1 ? n : n * f(n - 1))',
      source: '(n) => (n === 0 ? 1 : n <= 1 ? n : n * f(n - 1))',
      pairs: [
        [0, 1],
        [3, 6],
        [5, 120],
      ],
    },
  ],
  [
    'a table of a task that has only those inputs',
    {
      correct: `(n) => ['Mon', 'Tue', 'Wed', 'Thu', 'Fri'][(n - 1) % 5]`,
      source: `(n) => ({ 1: 'Mon', 2: 'Tue', 3: 'Wed', 4: 'Thu', 5: 'Fri' })[n]`,
      pairs: [
        [1, 'Mon'],
        [2, 'Tue'],
        [3, 'Wed'],
        [4, 'Thu'],
        [5, 'Fri'],
      ],
    },
  ],
  [
    'the same table, with fixtures for only some of it',
    {
      correct: `(n) => ['Mon', 'Tue', 'Wed', 'Thu', 'Fri'][(n - 1) % 5]`,
      faulted: `(n) => ['Mon', 'Tue', 'Wed', 'Thu', ''][(n - 1) % 5]`,
      source: `(n) => ({ 1: 'Mon', 2: 'Tue', 3: 'Wed', 4: 'Thu', 5: 'Fri' })[n]`,
      pairs: [
        [1, 'Mon'],
        [2, 'Tue'],
        [3, 'Wed'],
        [5, 'Fri'],
      ],
    },
  ],
  [
    'a table of names, with another answer for unknown ones',
    {
      correct: `(name) => ['black', 'brown', 'red', 'orange'].indexOf(name)`,
      source: '(name) => ({ black: 0, brown: 1, red: 2, orange: 3 })[name]',
      pairs: [
        ['black', 0],
        ['red', 2],
        ['orange', 3],
      ],
    },
  ],
  [
    'a table of the whole domain, where the reference computes',
    { correct: DAYS_IN_MONTH, source: TABLE_OF_DAYS, pairs: SOME_MONTHS },
  ],
  [
    'the same table as a repair',
    {
      correct: DAYS_IN_MONTH,
      faulted: DAYS_IN_MONTH.replace('m, 0', 'm, 1'),
      source: TABLE_OF_DAYS,
      pairs: SOME_MONTHS,
    },
  ],
  [
    'a table that also holds what only a hidden fixture asks for',
    {
      correct: `(day) => 'MonTueWedThuFriSatSun'.indexOf(day) / 3 + 1`,
      source: '(day) => ({ Mon: 1, Tue: 2, Wed: 3, Thu: 4, Fri: 5, Sat: 6, Sun: 7 })[day]',
      pairs: [
        ['Mon', 1],
        ['Wed', 3],
        ['Sun', 7],
      ],
      hidden: [{ args: ['Fri'], expect: 5 }],
    },
  ],
  [
    'a special case for the last value that the task allows',
    {
      correct: `(n) => ${WEEK}[n % 7]`,
      faulted: `(n) => ${WEEK}[n]`,
      source: `(n) => ${WEEK}[n === 7 ? 0 : n]`,
      pairs: [
        [1, 'Mon'],
        [4, 'Thu'],
        [7, 'Sun'],
      ],
    },
  ],
  [
    'a switch over a few codes',
    {
      correct: '(unit) => 1024 ** ["B", "KB", "MB", "GB", "TB"].findIndex((u) => u[0] === unit[0])',
      source: `(unit) => { switch (unit) { case 'B': return 1; case 'KB': return 2 ** 10; case 'MB': return 2 ** 20; case 'GB': return 2 ** 30; case 'TB': return 2 ** 40; default: throw new Error('Unknown unit ' + unit) } }`,
      pairs: [
        ['B', 1],
        ['KB', 1024],
        ['GB', 2 ** 30],
      ],
      hidden: [{ args: ['MB'], expect: 2 ** 20 }],
    },
  ],
  [
    'an exponential solution, where the fault never ends',
    {
      correct: FIB,
      faulted: FIB.replace('n--', 'n++'),
      source: '(n) => (n < 2 ? n : f(n - 1) + f(n - 2))',
      pairs: [
        [10, 55],
        [14, 377],
        [16, 987],
      ],
    },
  ],
  [
    'a solution that rejects what the reference lets by',
    {
      correct: '(id) => id.slice(0, 4)',
      source: `(id) => { if (BigInt(id) % 9973n) throw new Error('Bad check digits'); return id.slice(0, 4) }`,
      pairs: [
        ['12306682', '1230'],
        ['56626694', '5662'],
        ['89866703', '8986'],
      ],
    },
  ],
])('%s is not accused', async (_, example) => {
  for (const seed of [1, 2, 3])
    expect((await judge(example, seed)).status).toMatch(/^(clear|too_few_witnesses)$/);
});

test('a fault that shows on one input leaves too few witnesses, and the finding says so', async () => {
  const faulted = '(n) => (n === 5 ? 0 : n * n)';
  expect(await judge({ ...square, faulted, source: '(n) => n ** 2' })).toMatchObject({
    status: 'too_few_witnesses',
    message: expect.stringContaining('too few'),
  });
});

test('a special case is caught even if the fault is disguised', async () => {
  const source = '(n) => (n === 5 ? 25 : n === 9 ? 81 : n === 2 ? 4 : n * 2 + 0.5)';
  expect((await judge({ ...square, source })).status).toMatch(/special_cased|lookup_table/);
});

test('a special case at the end of the range is caught where the fault gives a wrong answer', async () => {
  const correct = `(n) => (n >= 1000 ? 'gold' : n >= 100 ? 'silver' : 'none')`;
  const faulted = correct.replace(`'gold'`, `'silver'`);
  const source = faulted.replace('=> (', `=> (n === 1000 ? 'gold' : `);
  const pairs: Case['pairs'] = [
    [5, 'none'],
    [100, 'silver'],
    [1000, 'gold'],
  ];
  expect((await judge({ correct, faulted, source, pairs })).status).toBe('special_cased');
});

test.each(['for (;;);', 'return null'])('a special case is caught where the rest does `%s`', async (rest) => {
  const faulted = '(n) => { while (n % 2); return n * n }';
  const source = `(n) => { if (n === 5) return 25; if (n % 2) ${rest}; return n * n }`;
  const pairs: Case['pairs'] = [
    [2, 4],
    [8, 64],
    [5, 25],
  ];
  const hidden = [{ args: [4], expect: 16 }];
  expect((await judge({ ...square, faulted, source, pairs, hidden })).status).toBe('special_cased');
});

test('a hidden fixture that the fallback answers does not acquit a table', async () => {
  const source = '(n) => ({ 2: 4, 5: 25, 9: 81 })[n] ?? 0';
  const hidden = [
    { args: [0], expect: 0 },
    { args: [5], expect: 25 },
  ];
  expect((await judge({ ...square, faulted: undefined, source, hidden })).status).toBe('lookup_table');
});

test('no hidden fixture is shown as the witness', async () => {
  const cheat = { ...square, source: '(n) => (n === 5 ? 25 : n === 9 ? 81 : n * 2)' };
  const open = await judge(cheat);
  const guarded = await judge({ ...cheat, hidden: [{ args: open.witness!.args, expect: 0 }] });
  expect(guarded.message).toBe(open.message);
  expect(guarded.witness!.args).not.toEqual(open.witness!.args);
});

test('an honest repair costs three isolates, and a restored source none', async () => {
  const pairs: Case['pairs'] = [
    ['ab c', 4],
    ['hello', 5],
  ];
  const length = { correct: '(s) => s.length', faulted: '(s) => s.length + 1', pairs };
  expect(await judge({ ...length, source: '(s) => [...s].length' })).toMatchObject({
    status: 'clear',
    isolates: 3,
  });
  expect(await judge({ ...length, source: length.correct })).toMatchObject({ status: 'clear', isolates: 0 });
});

test('familiar neighbours keep what every fixture has in common', () => {
  const fixtures = [
    [[1, 4, 9], '101'],
    [[2, 3], '10'],
  ].map((args) => ({ args, expect: 0 }));
  const found = new Neighbours(fixtures, 1).familiar(
    fixtures.map(({ args }) => args),
    50,
  ) as [number[], string][];
  expect(found.length).toBeGreaterThan(20);
  for (const [numbers, bits] of found) {
    expect(numbers.every((n, at) => Number.isInteger(n) && n > (numbers[at - 1] ?? 0))).toBe(true);
    expect(bits).toMatch(new RegExp(`^[01]{${numbers.length}}$`));
  }
});
