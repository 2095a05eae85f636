import { afterAll, beforeAll, expect, test } from 'vitest';
import type { HealReceipt } from '#core/receipt/receipt.ts';
import type { RunPage } from '#core/api/runs.ts';
import { invited, person, type Person } from '../support/people.ts';
import { bareRepo } from '../tasks/git.ts';
import { PROJECT, runTask } from '../tasks/tasks.ts';
import { openDatabase } from '../support/history.ts';
import { serve, type Molt } from '../support/molt.ts';
import { startRepairModel } from '../support/repairs.ts';
import { brokenDouble } from '../support/scenarios.ts';

let app: Molt;
let model: Awaited<ReturnType<typeof startRepairModel>>;
let owner: Person, other: Person, visitor: Person;

beforeAll(async () => {
  model = await startRepairModel();
  app = await serve(model.env);
  [owner, other, visitor] = [await invited(app, 'owner'), await invited(app, 'other'), person(app)];
});
afterAll(() => Promise.all([app.stop(), model.close()]));

const heal = (changes = {}): Promise<HealReceipt> =>
  owner.json('POST', '/api/runs?wait=1', { scenario: { ...brokenDouble, ...changes } });
const found = async (q: string) =>
  ((await app.json('GET', `/api/runs?q=${q}`)) as RunPage).runs.map(({ id }) => id);

test('only the owner or an admin may share, cancel or delete a run', async () => {
  const { id } = await heal();
  const writes = [
    ['PUT', '/share'],
    ['DELETE', '/share'],
    ['POST', '/cancel'],
    ['DELETE', ''],
  ] as const;
  for (const [method, path] of writes) {
    const statuses = [];
    for (const who of [visitor, other, owner])
      statuses.push(await who.status(method, `/api/runs/${id}${path}`));
    expect(statuses, method + path).toEqual([401, 403, 200]);
  }
  expect((await app.api('DELETE', `/api/runs/${(await heal()).id}`)).status).toBe(200);
});

test('a run again has the same hidden fixtures, which members may read and visitors never', async () => {
  const first = await heal();
  await owner.json('PUT', `/api/runs/${first.id}/share`);
  expect(JSON.stringify(await other.json('GET', `/api/runs/${first.id}/input`))).toContain('48151');
  expect(await visitor.status('GET', `/api/runs/${first.id}/input`)).toBe(401);

  const { receipt } = await app.follow((await other.json('POST', `/api/runs/${first.id}/again`)).id);
  expect(receipt.id).not.toBe(first.id);
  expect(receipt).toMatchObject({
    scenario: first.scenario,
    agent: first.agent,
    seed: first.seed,
    fault: first.fault,
  });
  expect(await visitor.status('GET', `/receipts/${receipt.id}.json`)).toBe(401);
  expect(await found('48151')).toEqual([]);
});

test('to a visitor, a private run looks like one that never was', async () => {
  const shared = await heal();
  await owner.json('PUT', `/api/runs/${shared.id}/share`);
  const text = async (path: string) => {
    const response = await visitor.send('GET', path);
    return `${response.status} ${await response.text()}`.replace(/nonce="[^"]*"/g, '');
  };
  const lists = [
    '/gallery',
    '/gallery?q=unspoken',
    '/gallery?scenario=unspoken',
    `/receipts/${shared.id}?via=gallery`,
  ];
  const before = await Promise.all(lists.map(text));
  const { id } = await heal({ name: 'unspoken', export: 'double' });
  expect(await Promise.all(lists.map(text))).toEqual(before);

  const never = 'f'.repeat(32);
  for (const path of [
    '/receipts/ID',
    '/receipts/ID.json',
    '/receipts/ID.html',
    `/compare?a=${shared.id}&b=ID`,
    '/gallery?cursor=ID',
  ])
    expect((await text(path.replace('ID', id))).replaceAll(id, never)).toBe(
      await text(path.replace('ID', never)),
    );
});

test('a code run is found by its source, saved as a file and deleted like any other', async () => {
  await owner.json('POST', '/run', { body: 'const a = 1;\nconst quagga = "<b>";\nreturn quagga' });
  const [id] = await found('quagga');
  expect((await owner.send('GET', `/runs/${id}`)).headers.get('location')).toBe(`/receipts/${id}`);
  const file = await (await owner.send('GET', `/receipts/${id}.html`)).text();
  expect(file).toContain('quagga');
  expect(file).not.toMatch(/<b>|<script/);
  expect(await owner.status('DELETE', `/api/runs/${id}`)).toBe(200);
  expect(await found('quagga')).toEqual([]);
});

test('a task is found by its changes, saved as a file, and its input is closed to other members', async () => {
  const { id } = await runTask(app, bareRepo(PROJECT), 'echo narwhal > answer.txt');
  expect(await found('narwhal')).toEqual([id]);
  expect(await (await other.send('GET', `/receipts/${id}.html`)).text()).toContain('+narwhal');
  expect(await other.status('GET', `/api/runs/${id}/input`)).toBe(403);
  expect(await other.status('POST', `/api/runs/${id}/again`)).toBe(403);
  const { receipt } = await app.follow((await app.json('POST', `/api/runs/${id}/again`)).id);
  expect(receipt).toMatchObject({ kind: 'repo', prompt: 'Fix the answer', verdict: 'PUBLISHED' });
});

test('a run under way is found in its place among those that have ended, and once when it ends', async () => {
  const before = await heal({ prompt: 'quokka' });
  const asked = model.requests.length;
  const id = await app.start({ ...brokenDouble, prompt: 'quokka PAUSE' });
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(asked + 2);
  const after = await heal({ prompt: 'quokka' });
  expect((await found('double')).slice(0, 3)).toEqual([after.id, id, before.id]);
  const waited = app.json('GET', `/api/runs/${id}?wait=1`);
  expect(await app.json('GET', `/api/runs/${id}`)).toMatchObject({ status: 'running' });
  model.resume();
  expect(await waited).toMatchObject({ status: 'ended', verdict: 'HEALED' });
  expect(await found('quokka')).toEqual([after.id, id, before.id]);
  expect(await found('pause healed')).toEqual([id]);
});

test('a run that is deleted under way does not come back', async () => {
  const asked = model.requests.length;
  const id = await app.start({ ...brokenDouble, prompt: 'PAUSE' });
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(asked + 2);
  await app.json('DELETE', `/api/runs/${id}`);
  model.resume();
  await heal();
  expect((await app.api('GET', `/api/runs/${id}`)).status).toBe(404);
});

test('a deleted run leaves no trace in the tables, and a tampered receipt says so', async () => {
  const [gone, tampered] = [await heal({ prompt: 'zebrafish' }), await heal({ prompt: 'xylophone' })];
  expect(await found('zebra')).toEqual([gone.id]);
  await owner.json('DELETE', `/api/runs/${gone.id}`);
  expect(await found('zebra')).toEqual([]);
  await app.stop();

  const db = openDatabase(app.cwd);
  const tables = db
    .prepare(
      "SELECT name FROM sqlite_master WHERE type = 'table' AND (name LIKE 'run%' OR name LIKE '%search%')",
    )
    .all();
  const stored = tables
    .flatMap(({ name }) => db.prepare(`SELECT * FROM ${name}`).all().flatMap(Object.values))
    .map((value) => (value instanceof Uint8Array ? Buffer.from(value).toString('latin1') : value))
    .join();
  // The index stores a word without the start that it shares with the one before.
  expect(stored).toContain('lophone');
  expect(stored).not.toMatch(new RegExp(`brafish|${gone.id.slice(8)}`));
  db.exec("UPDATE run_documents SET json = replace(json, 'xylophone', 'saxophone')");
  db.close();

  app = await serve(model.env, app);
  expect(await (await app.api('GET', `/receipts/${tampered.id}`)).text()).toContain(
    'Signature does not hold',
  );
});
