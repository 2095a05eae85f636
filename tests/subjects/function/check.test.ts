import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { parseScenarioFile } from '#core/scenario/file.ts';
import { scenarioSchema } from '#core/scenario/scenario.ts';
import { checkScenario } from '#subjects/function/check/index.ts';
import { prepareFixtures } from '#subjects/function/fixtures.ts';
import { Verifier } from '#subjects/function/verifier.ts';
import { GuestPool } from '#local/guests/pool.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { double } from '../../support/scenarios.ts';
import { grade } from './scenarios.ts';

const pool = new GuestPool();
afterAll(() => pool.close());
const check = (scenario: object, sandbox: Sandbox = pool) =>
  checkScenario(sandbox, scenarioSchema.parse(scenario));

test('weak fixtures leave survivors, and the suggestions catch as many as they claim', async () => {
  const before = await check(grade);
  expect(before.ok).toBe(true);
  expect(before.mutants.survivors).toContainEqual({
    kind: 'boundary',
    line: 2,
    description: '`>=` became `>`',
    before: "  if (score >= 90) return 'A';",
    after: "  if (score > 90) return 'A';",
  });
  const claimed = before.suggestions.reduce((sum, { catches }) => sum + catches, 0);
  expect(claimed).toBeGreaterThan(2);

  const after = await check({
    ...grade,
    fixtures: [...grade.fixtures, ...before.suggestions.map(({ fixture }) => fixture)],
  });
  expect(after.ok).toBe(true);
  expect(after.mutants.caught).toBe(before.mutants.caught + claimed);
});

test('a check takes a handful of isolates, and gives the same answer each time', async () => {
  const wordcount = parseScenarioFile(readFileSync('scenarios/wordcount.yaml', 'utf8'));
  let isolates = 0;
  const first = await check(wordcount, { run: (job) => (isolates++, pool.run(job)) });
  expect(isolates).toBeLessThanOrEqual(5);
  expect(first.mutants.total).toBeGreaterThan(20);
  expect(await check(wordcount)).toEqual(first);
});

test('a scenario without a reference is valid and has no score', async () => {
  expect(await check({ ...double, reference: undefined })).toMatchObject({ ok: true, mutants: { total: 0 } });
});

test('fixtures that contradict each other are blamed on the scenario, with no reference to show it', async () => {
  const fixtures = [
    { args: [1], expect: 2 },
    { args: [1], expect: 2 },
    { args: [1], throws: true },
  ];
  const scenario = scenarioSchema.parse({ ...double, reference: undefined, fixtures });
  expect(await check(scenario)).toMatchObject({ ok: false, problems: [{ field: 'fixtures[2]' }] });
  await expect(prepareFixtures(scenario, new Verifier(pool, scenario, 1))).rejects.toMatchObject({
    reason: 'invalid_scenario',
  });
});

test.each([
  [{ fixtures: [...double.fixtures, { args: [1], expect: 3 }] }, 'fixtures[3]', 'returned 2; expected 3'],
  [{ reference: 'export const double = (n => ' }, 'reference', 'SyntaxError'],
  [{ reference: 'export const twice = (n) => n * 2' }, 'reference', 'it exports twice'],
  [{ fault: { find: 'n * 2', replace: 'n + n' } }, 'fault', 'No visible fixture catches'],
  [
    { reference: 'export const double = Math.abs', fixtures: [{ args: [0], expect: 0 }] },
    'fixtures',
    'No edit',
  ],
])('%j is a problem at %s', async (change, field, message) => {
  expect(await check({ ...double, ...change })).toMatchObject({
    ok: false,
    problems: [{ field, message: expect.stringContaining(message) }],
  });
});
