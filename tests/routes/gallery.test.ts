import { afterAll, beforeAll, expect, test } from 'vitest';
import { contenderName } from '#core/agent/agent.ts';
import type { RunSummary } from '#core/api/runs.ts';
import { serve, type Molt } from '../support/molt.ts';
import { invited, person } from '../support/people.ts';
import { startRepairModel } from '../support/repairs.ts';
import { brokenDouble, DOUBLE_FILE } from '../support/scenarios.ts';

let app: Molt;
let model: Awaited<ReturnType<typeof startRepairModel>>;
beforeAll(async () => {
  model = await startRepairModel();
  app = await serve({ ...model.env, MOLT_CONCURRENCY: '1' });
});
afterAll(() => Promise.all([app.stop(), model.close()]));

const named = (name: string, more = {}) => ({
  ...brokenDouble,
  name,
  export: 'double',
  file: DOUBLE_FILE,
  ...more,
});
const found = async (query: string): Promise<RunSummary[]> =>
  (await app.json('GET', `/api/runs?${query}`)).runs;

test('search finds each failing case that a receipt shows, and no hidden one', async () => {
  const fixtures = [7001, 7002, 7003, 7004].map((n) => ({ args: [n], expect: 2 * n, hidden: n === 7004 }));
  const { id } = await app.heal(named('searched', { fixtures }));
  for (const q of ['double(7001)', '21003', '14004', '"double(7003) returned 21009"'])
    expect(await found(`q=${encodeURIComponent(q)}`), q).toMatchObject([{ id }]);
  expect(await found('q=7004')).toEqual([]);
});

test('a member exports just what the gallery matches, and a visitor cannot', async () => {
  const member = await invited(app, 'exporter');
  await app.heal(named('search'), { agent: 'baseline' });
  const titles = async (query: string) =>
    (await member.json('GET', `/api/runs/export?format=json&${query}`)).map(({ title }: RunSummary) => title);
  expect(await titles('scenario=EARCH&partial=1')).toEqual(['search', 'searched']);
  expect(await titles('scenario=search&partial=1')).toEqual(['search']);
  expect(await titles('scenario=earch')).toEqual([]);
  const csv = await (await member.send('GET', '/api/runs/export?model=none')).text();
  expect(csv.trim().split('\n')).toEqual([
    expect.stringContaining('owner'),
    expect.stringContaining('Admin token'),
  ]);
  expect(await titles('table=audit&model=none')).toEqual(['search']);
  expect(await person(app).status('GET', '/api/runs/export')).toBe(401);
});

test('two prompts on one model are two contenders in lists, triage, the dashboard and comparisons', async () => {
  const run = (systemPrompt: string, prompt: string) =>
    app.heal(named('contended', { prompt, attempts: 1 }), { systemPrompt });
  const passed = await run('Be brief.', 'Repair it.');
  const failed = await run('Be thorough.', 'BOTCH');
  const [thorough, brief] = (await found('scenario=contended')).map(({ contender }) => contender!);
  expect([brief, thorough]).toEqual([contenderName(passed.agent), contenderName(failed.agent)]);
  expect(brief).not.toBe(thorough);

  const only = new URLSearchParams({ contender: brief! });
  expect(await found(`${only}`)).toMatchObject([{ id: passed.id }]);
  expect(await app.json('GET', `/api/runs/export?format=json&${only}`)).toMatchObject([{ contender: brief }]);
  expect((await app.json('GET', '/api/admin/dashboard')).contenders).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ value: brief, rate: 1 }),
      expect.objectContaining({ value: thorough, rate: 0 }),
    ]),
  );
  const page = async (path: string) => (await app.api('GET', path)).text();
  const compared = await page(`/compare?a=${passed.id}&b=${failed.id}`);
  for (const text of [`${brief}</td>`, `${thorough}</td>`, 'From the system prompt of A'])
    expect(compared).toContain(text);

  const states = async () => (await page('/triage?scenario=contended')).match(/newly failing|never passed/g);
  expect(await states()).toEqual(['never passed']);
  await run('Be brief.', 'BOTCH');
  expect(await states()).toEqual(['newly failing', 'never passed']);
});

test('a run names who started it to members alone, through a new name and a removal', async () => {
  const member = await invited(app, 'first name');
  const { id } = await member.json('POST', '/api/runs?wait=1', { scenario: named('owned') });
  const { resultId } = await member.json('POST', '/run', { body: 'return 1' });
  const name = 'someone@example.org';
  await member.json('PATCH', '/api/account', { name });
  for (const run of [id, resultId]) await member.json('PUT', `/api/runs/${run}/share`);
  await app.json('DELETE', `/api/admin/members/${(await member.json('GET', '/api/account')).id}`);

  expect((await found('')).slice(0, 2)).toMatchObject([{ owner: name }, { owner: name }]);
  const pages = [
    '/gallery',
    `/receipts/${id}?via=gallery`,
    `/receipts/${resultId}?via=gallery`,
    `/compare?a=${id}&b=${resultId}`,
  ];
  for (const path of [...pages, '/api/runs/export'])
    expect(await (await app.api('GET', path)).text(), path).toContain(name);
  for (const path of [...pages, `/receipts/${id}.json`, `/results/${resultId}.json`]) {
    const response = await person(app).send('GET', path);
    expect([response.status, (await response.text()).includes(name)], path).toEqual([200, false]);
  }
  // The file is made to be sent to others.
  expect(await (await app.api('GET', `/receipts/${id}.html`)).text()).not.toContain(name);
});

test("removing a member cancels their runs and suites, and nobody else's", async () => {
  const member = await invited(app, 'leaver');
  const start = async (name: string, prompt: string) =>
    (await member.json('POST', '/api/runs', { scenario: named(name, { prompt }) })).id;
  model.requests.length = 0;
  await start('leaving', 'PAUSE');
  await start('leaving', 'UNSPENT');
  const suite = await member.json('POST', '/api/suites', {
    scenarios: [named('leaving', { prompt: 'UNSPENT' })],
    repeat: 4,
    concurrency: 2,
  });
  const other = await app.start(named('staying'));
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(2);

  await app.json('DELETE', `/api/admin/members/${(await member.json('GET', '/api/account')).id}`);
  expect(await found('scenario=leaving')).toMatchObject(
    Array(4).fill({ reason: 'cancelled', owner: 'leaver' }),
  );
  expect(await app.json('GET', `/api/suites/${suite.id}/progress`)).toMatchObject({
    status: 'ended',
    errors: 4,
  });
  expect((await app.follow(other)).receipt.verdict).toBe('HEALED');
  expect(JSON.stringify(model.requests)).not.toContain('UNSPENT');
});
