import { afterAll, expect, test } from 'vitest';
import { importExercism } from '#import/exercism.ts';
import { GuestPool } from '#local/guests/pool.ts';

const sandbox = new GuestPool();
afterAll(() => sandbox.close());

const share = (description: string, input: object, expected: unknown, more = {}) => ({
  description,
  property: 'share',
  input,
  expected,
  ...more,
});
const CASES = [
  share('even', { cakes: 6, people: 3 }, 2),
  {
    description: 'edges',
    cases: [
      share('keys swapped', { people: 2, cakes: 8 }, 4),
      share('nobody', { cakes: 1, people: 0 }, 0, { uuid: 'old' }),
      share('nobody at all', { cakes: 1, people: 0 }, { error: 'no people' }, { reimplements: 'old' }),
    ],
  },
];
const file = (cases: unknown[]) => JSON.stringify({ exercise: 'party', cases });
const SOLUTION = 'export function share(c, p) { if (!p) throw new Error("no people"); return c / p; }';

test('nested cases, errors and superseded cases all end up somewhere', async () => {
  const { scenarios, skipped } = await importExercism(file([...CASES, { description: 'odd' }]), sandbox);
  expect(scenarios).toMatchObject([
    {
      name: 'party',
      export: 'share',
      prompt: expect.stringContaining('share(cakes, people)'),
      fixtures: [
        { args: [6, 3], expect: 2 },
        { name: 'edges: keys swapped', args: [8, 2], expect: 4 },
        { args: [1, 0], throws: 'no people' },
      ],
    },
  ]);
  expect(skipped).toEqual([
    { task: 'odd', reason: expect.stringContaining('property: is required') },
    { task: 'edges: nobody', reason: expect.stringContaining('supersedes') },
  ]);
});

test('each property is a scenario, and one that the solution lacks is listed', async () => {
  const text = file([...CASES, share('left', { cakes: 7, people: 3 }, 1, { property: 'leftOver' })]);
  expect((await importExercism(text, sandbox)).scenarios).toMatchObject([
    { name: 'party-share' },
    { name: 'party-leftOver' },
  ]);
  const { scenarios, skipped } = await importExercism(text, sandbox, { solution: SOLUTION });
  expect(scenarios).toMatchObject([{ name: 'party-share', reference: SOLUTION }]);
  expect(skipped.at(-1)).toEqual({
    task: 'party-leftOver (1 case)',
    reason: expect.stringContaining('it exports share'),
  });
});

test('a solution may take one object, word its errors its own way and have another name', async () => {
  const solution =
    'export function cut({ cakes, people }) { if (!people) throw new Error("eh"); return cakes / people; }';
  const { scenarios } = await importExercism(file(CASES), sandbox, { solution, export: 'cut' });
  expect(scenarios[0]?.fixtures).toMatchObject([{ args: [{ cakes: 6, people: 3 }] }, {}, { throws: true }]);
});

test('a wrong solution is refused with the case that it fails', async () => {
  const { scenarios, skipped } = await importExercism(file(CASES), sandbox, {
    solution: SOLUTION.replace('c / p', '2'),
  });
  expect(scenarios).toEqual([]);
  expect(skipped.at(-1)?.reason).toBe('The solution fails 1 case. share(8, 2) returned 2; expected 4.');
});

test('a number too large for a double is not rounded', async () => {
  const text = file([share('big', { cakes: 1 }, 'BIG')]).replace('"BIG"', '18446744073709551615');
  expect((await importExercism(text, sandbox)).scenarios[0]?.fixtures[0]).toMatchObject({
    expect: { $bigint: '18446744073709551615' },
  });
});

test('text that describes a value is listed, and text that is one is kept', async () => {
  const cases = [
    share('plain', { z: [0, 0] }, [1, 0]),
    share('constant', { z: [1, 0] }, ['e', 0]),
    share('formula', { z: ['sqrt(2)/2', 0] }, [2, 0]),
    share('condition', { day: '2024-02-29' }, 'day === day', { property: 'same' }),
    share('letter', { n: 5 }, 'e', { property: 'spell' }),
    share('code as text', { n: 'a<=b' }, 'a <= b', { property: 'spell' }),
  ];
  const { scenarios, skipped } = await importExercism(file(cases), sandbox);
  expect(scenarios.map(({ fixtures }) => fixtures.map(({ name }) => name))).toEqual([
    ['plain'],
    ['letter', 'code as text'],
  ]);
  expect(skipped.map(({ task }) => task).sort()).toEqual(['condition', 'constant', 'formula']);
});

test('an input named __proto__ is an argument like any other', async () => {
  const text = file([share('odd', JSON.parse('{"__proto__":1,"b":2}'), 3)]);
  expect((await importExercism(text, sandbox)).scenarios[0]?.fixtures[0]?.args).toEqual([1, 2]);
});
