import { afterAll, describe, expect, it } from 'vitest';
import { scenarioSchema } from '#core/scenario/scenario.ts';
import { importHumanEvalPack } from '#import/humanevalpack.ts';
import { GuestPool } from '#local/guests/pool.ts';

const pool = new GuestPool();
afterAll(() => pool.close());

/** A recursive function that empties the list it is given. */
const task = (changes: object = {}): string =>
  JSON.stringify({
    task_id: 'JavaScript/900',
    prompt: '/* Adds up a list. */\nconst addUp = (list) => {\n',
    entry_point: 'addUp',
    canonical_solution: '  return list.length ? list.pop() + addUp(list) : 0\n}\n',
    buggy_solution: '  return list.length ? list.pop() - addUp(list) : 0\n}\n',
    test: 'const testAddUp = () => {\n  console.assert(addUp([1, 2]) === 3)\n  console.assert(addUp([]) === 0)\n}\ntestAddUp()\n',
    ...changes,
  });

const FIXTURES = [
  { args: [[1, 2]], expect: 3 },
  { args: [[]], expect: 0 },
];

describe('importHumanEvalPack', () => {
  it("records the test's own calls, with the arguments as they were before each", async () => {
    const { scenarios, skipped } = await importHumanEvalPack(`\uFEFF${task()}\r\n\r\n`, pool);
    expect(skipped).toEqual([]);
    expect(scenarioSchema.parse(scenarios[0])).toMatchObject({
      name: 'humanevalpack-900',
      export: 'addUp',
      start: 'reference',
      reference: expect.stringContaining('export const addUp'),
      fault: { source: expect.stringContaining('list.pop() - addUp') },
      fixtures: FIXTURES,
    });
  });

  it.each([
    ['an entry point in another letter case', { entry_point: 'addup' }],
    ['a bug that is a syntax error', { buggy_solution: 'let a; let a }' }],
    ['an undeclared variable', { canonical_solution: 'sum = 0; for (n of list) sum += n; return sum }' }],
    ['a test that is never called', { test: 'function testIt() { addUp([1, 2]); addUp([]); addUp([]) }' }],
  ])('copes with %s', async (_, changes) => {
    expect((await importHumanEvalPack(task(changes), pool)).scenarios[0]?.fixtures).toEqual(FIXTURES);
  });

  it('keeps the margin that a test allows, and values that JSON lacks', async () => {
    const test = 'console.assert(Math.abs(addUp([0.1, 0.2]) - 0.3) < 1e-6); addUp([NaN])';
    expect((await importHumanEvalPack(task({ test }), pool)).scenarios[0]).toMatchObject({
      tolerance: 1e-6,
      fixtures: [{}, { args: [[{ $number: 'NaN' }]], expect: { $number: 'NaN' } }],
    });
  });

  it.each([
    ['{ not json', 'line 2', /does not parse/],
    [task({ test: undefined }), 'line 2', /test: is required/],
    [task({ entry_point: 'other' }), 'JavaScript/900', /no function named other/],
    [task({ canonical_solution: "return require('x') }" }), 'JavaScript/900', /require is not defined/],
    [task({ canonical_solution: 'return 1 }' }), 'JavaScript/900', /fails its own test/],
    [task({ test: 'console.assert(true)' }), 'JavaScript/900', /no call of addUp/],
    [task({ test: 'addUp([])' }), 'JavaScript/900', /Its bug changes the result of none/],
    [task(), 'JavaScript/900', /earlier task/],
  ])('lists what it cannot import, with the reason (%#)', async (line, name, reason) => {
    const { scenarios, skipped } = await importHumanEvalPack(`${task()}\n${line}`, pool);
    expect(scenarios).toHaveLength(1);
    expect(skipped).toEqual([{ task: name, reason: expect.stringMatching(reason) }]);
  });
});
