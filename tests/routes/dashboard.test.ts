import Papa from 'papaparse';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { csvRows } from '#core/text/csv.ts';
import type { Dashboard } from '#core/api/dashboard.ts';
import { serve, type Molt } from '../support/molt.ts';
import { brokenDouble } from '../support/scenarios.ts';
import { addHistory } from '../support/history.ts';
import { invited } from '../support/people.ts';

const RUNS = 2_500;

let app: Molt;
beforeAll(async () => {
  app = await serve();
  await app.stop();
  addHistory(app.cwd, RUNS, 60);
  app = await serve({}, app);
});
afterAll(() => app.stop());

const dashboard = (days: number): Promise<Dashboard> => app.json('GET', `/api/admin/dashboard?days=${days}`);
const exported = (query: string) => app.json('GET', `/api/admin/export?format=json&${query}`);
const csv = async (query: string) =>
  Papa.parse<Record<string, string>>(await (await app.api('GET', `/api/admin/export?${query}`)).text(), {
    header: true,
    skipEmptyLines: true,
  }).data;

test('ERROR is left out of rates and times, and shown beside them', async () => {
  const { kinds, reasons, periods } = await dashboard(91);
  expect(kinds).toEqual([
    { value: 'heal', passed: 1_500, failed: 750, errors: 250, rate: 2 / 3, meanMs: 5_000 },
  ]);
  expect(reasons.map(({ value, failed, errors }) => [value, failed + errors])).toEqual([
    ['attempts_exhausted', 500],
    ['overfit', 250],
    ['model_unavailable', 250],
  ]);
  expect(periods).toHaveLength(13);
  expect(periods.reduce((sum, { passed, failed, errors }) => sum + passed + failed + errors, 0)).toBe(RUNS);
});

test('each figure is the number of runs that its filter finds', async () => {
  const { from, to, periods, contenders, models, scenarios, faults } = await dashboard(35);
  for (const period of periods)
    expect(await exported(`verdict=HEALED&from=${period.from}&to=${period.to}`)).toHaveLength(period.passed);
  for (const [facet, [tally]] of Object.entries({
    contender: contenders,
    model: models,
    scenario: scenarios,
    fault: faults,
  }))
    expect(await exported(`verdict=FAILED&${facet}=${tally!.value}&from=${from}&to=${to}`)).toHaveLength(
      tally!.failed,
    );
});

test('the totals follow a run that ends and is deleted', async () => {
  const baseline = async () => (await dashboard(7)).models.find(({ value }) => value === 'none');
  const { id } = await app.heal(brokenDouble);
  await app.json('PUT', `/api/runs/${id}/share`);
  expect(await baseline()).toMatchObject({ passed: 1, failed: 0, rate: 1 });
  await app.json('DELETE', `/api/runs/${id}`);
  expect(await baseline()).toBeUndefined();
});

test('an export has every run once, in both formats', async () => {
  const ids = (await exported('')).map(({ id }: { id: string }) => id);
  expect(new Set(ids).size).toBe(RUNS);
  expect((await csv('')).map(({ id }) => id)).toEqual(ids);
  expect(await exported('verdict=OK')).toEqual([]);
  expect((await app.api('GET', '/api/admin/export?from=yesterday')).status).toBe(400);
});

test("a member's name is text in exports and pages", async () => {
  const name = '=1+1,"<img src=x>"';
  const member = await invited(app, name);
  await app.follow((await member.json('POST', '/api/runs', { scenario: brokenDouble })).id);
  expect((await csv('scenario=double'))[0]).toMatchObject({ owner: `'${name}`, verdict: 'HEALED' });
  expect((await csv('table=audit')).map(({ actor }) => actor)).toContain(`'${name}`);
  for (const path of ['/admin/members', '/admin/audit']) {
    const html = await (await app.api('GET', path)).text();
    expect([html.includes('&lt;img src=x'), html.includes('<img src=x')], path).toEqual([true, false]);
  }
});

test.each(['=1', '+1', '-1', '@a', '\t=1', '\r=1', ' =1', '＝1', '=a\nb'])(
  'the cell %j is no formula',
  (cell) => {
    expect(
      Papa.parse(csvRows([[cell, -1, 'a;=1']]), { skipEmptyLines: true, delimiter: ',', newline: '\r\n' })
        .data,
    ).toEqual([[`'${cell}`, '-1', 'a;=1']]);
  },
);
