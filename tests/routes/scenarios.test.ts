import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseScenarioFile } from '#core/scenario/file.ts';
import { ADMIN_TOKEN, serve, type Molt } from '../support/molt.ts';
import { invited } from '../support/people.ts';
import { brokenDouble } from '../support/scenarios.ts';

let app: Molt;
beforeAll(async () => void (app = await serve()));
afterAll(() => app.stop());

const named = (name: string, changes = {}) => ({ ...brokenDouble, name, export: 'double', ...changes });
const save = (body: object) => app.json('POST', '/api/scenarios', body);
const names = async (query: string) =>
  (await app.json('GET', `/api/scenarios?${query}`)).scenarios.map(({ name }: { name: string }) => name);

test('each change is a version of its own, under one salt, and a receipt names the one it ran', async () => {
  expect(await save(named('kept'))).toEqual({ name: 'kept', version: 1, created: true });
  expect(await save(named('kept'))).toEqual({ name: 'kept', version: 1, created: false });
  await app.json(
    'PUT',
    '/api/scenarios/kept',
    named('kept', { prompt: 'Twice.', salt: 'another salt altogether' }),
  );
  expect(await app.json('GET', '/api/scenarios/kept@1')).toMatchObject({
    scenario: { prompt: brokenDouble.prompt },
    versions: [{ version: 2 }, { version: 1 }],
  });

  const [first, newest, draft] = await Promise.all(
    ['kept@1', 'kept', named('kept')].map((given) => app.heal(given)),
  );
  expect([first, newest, draft].map((receipt) => receipt!.scenario.version)).toEqual([1, 2, null]);
  expect(newest!.scenario.hidden.digest).toBe(first!.scenario.hidden.digest);
  expect((await app.api('GET', '/api/scenarios/kept@3')).status).toBe(404);

  const { runs, diff } = await app.json('GET', '/api/scenarios/kept?against=1');
  expect(runs).toHaveLength(3);
  expect(diff.filter(({ change }: { change: string }) => change === 'added')).toMatchObject([
    { text: 'prompt: Twice.' },
  ]);
});

test('of simultaneous saves from one version only one wins, while plain ones all count', async () => {
  await save(named('raced'));
  const race = (wrap: (scenario: object) => object) =>
    Promise.all(
      [1, 2, 3, 4].map(
        async () =>
          (await app.api('POST', '/api/scenarios', wrap(named('raced', { prompt: crypto.randomUUID() }))))
            .status,
      ),
    );
  expect((await race((scenario) => ({ scenario, basedOn: 1 }))).sort()).toEqual([201, 409, 409, 409]);
  expect(await race((scenario) => scenario)).toEqual([201, 201, 201, 201]);
  expect((await app.json('GET', '/api/scenarios/raced')).version).toBe(6);
});

test('a saved scenario stands in for a bundled one until it is archived', async () => {
  expect((await app.api('DELETE', '/api/scenarios/etag')).status).toBe(400);
  await save(named('etag'));
  expect((await app.json('GET', '/api/scenarios?q=etag')).scenarios).toMatchObject([{ version: 1 }]);
  await app.json('DELETE', '/api/scenarios/etag');
  expect((await app.json('GET', '/api/scenarios/etag')).version).toBeNull();
});

test('an archived scenario leaves the list and runs only by version, until it is restored', async () => {
  await save(named('shelved'));
  await app.json('DELETE', '/api/scenarios/shelved');
  expect([await names('q=shelved'), await names('q=shelved&archived=true')]).toEqual([[], ['shelved']]);
  await expect(app.start('shelved')).rejects.toThrow('409');
  expect((await app.heal('shelved@1')).scenario.version).toBe(1);
  await app.json('PATCH', '/api/scenarios/shelved', { archived: false });
  expect(await names('q=SHELVED')).toEqual(['shelved']);
});

test('a long list comes in pages, and a search is plain text', async () => {
  const all = Array.from({ length: 52 }, (_, n) => `paged-${100 + n}`);
  await Promise.all(all.map((name) => save(named(name, { prompt: "100% o'clock" }))));
  const query = `q=${encodeURIComponent("% o'")}`;
  const { next } = await app.json('GET', `/api/scenarios?${query}`);
  expect([...(await names(query)), ...(await names(`${query}&cursor=${next}`))]).toEqual(all);
  expect(await names('q=paged_')).toEqual([]);
});

test('a scenario larger than a database row comes back whole', async () => {
  const fixtures = Array.from({ length: 6 }, (_, n) => ({ args: ['😀'.repeat(150_001)], expect: n }));
  await save(named('large', { fixtures }));
  expect((await app.json('GET', '/api/scenarios/large')).scenario.fixtures).toEqual(fixtures);
});

test('YAML goes out and comes in', async () => {
  const file = await (await app.api('GET', '/api/scenarios/loan-payment?format=yaml')).text();
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, 'content-type': 'application/yaml' };
  expect((await fetch(`${app.url}/api/scenarios`, { method: 'POST', headers, body: file })).status).toBe(201);
  expect((await app.json('GET', '/api/scenarios/loan-payment')).scenario).toMatchObject(
    parseScenarioFile(file),
  );
});

test('a bad save names its cause and stores nothing', async () => {
  await expect(save(named('bad', { attempts: 0 }))).rejects.toThrow('attempts');
  await expect(save(named('check'))).rejects.toThrow('is taken');
  await expect(app.json('PUT', '/api/scenarios/other', named('bad'))).rejects.toThrow('another scenario');
  expect((await app.api('GET', '/api/scenarios/bad')).status).toBe(404);
});

const doubles = (...numbers: number[]) => numbers.map((n) => ({ args: [n], expect: 2 * n }));
const shownBy = async (name: string) => (await app.heal(name)).scenario.fixtures.map(({ args }) => args[0]);
const upload = (body: object) => app.json('POST', '/api/import', body);

test('no new version, import or export reveals a fixture that its position hid', async () => {
  await save(named('moved', { fixtures: doubles(1, 2, 3, 4, 5, 6) }));
  const text = await (await app.api('GET', '/api/scenarios/moved?format=yaml')).text();
  expect(text.match(/hidden: true/g)).toHaveLength(2);
  expect((await upload({ kind: 'scenario', text })).saved).toMatchObject([{ created: false }]);
  await save(named('moved', { fixtures: doubles(2, 3, 4, 5, 6) }));
  expect(await shownBy('moved')).toEqual([2, 4, 5]);

  // Only 30 catches this fault, so it is spared.
  const fault = { find: 'n * 2', replace: '(n > 9 ? n * 3 : n * 2)' };
  await save(named('marked', { fault, fixtures: doubles(1, 2, 30, 4, 5, 6) }));
  await upload({ kind: 'fixtures', into: 'marked', text: 'n,expect,hidden\n7,14,yes\n2,4,yes' });
  expect(await shownBy('marked')).toEqual([1, 30, 4, 5]);
});

test('a preview shows calls checked against the reference, and saves nothing', async () => {
  await save(named('seen'));
  const { previews } = await upload({
    kind: 'fixtures',
    into: 'seen',
    text: 'n,expect\n1,2\n2,5',
    preview: true,
  });
  expect(previews[0].rows).toEqual([
    { call: 'double(1)', expected: '2', hidden: false, passes: true },
    { call: 'double(2)', expected: '5', hidden: false, passes: false, actual: 'returned 4' },
  ]);
  expect((await app.json('GET', '/api/scenarios/seen')).version).toBe(1);
});

test('an import takes the place of a bundled scenario only when asked, and the home page follows', async () => {
  const file = { kind: 'scenario', text: JSON.stringify(named('wordcount', { prompt: 'Counts no words.' })) };
  expect(await upload(file)).toMatchObject({
    saved: [],
    skipped: [{ reason: expect.stringContaining('bundled') }],
  });
  expect(await upload({ ...file, replace: true })).toMatchObject({
    saved: [{ replacesBundled: true }],
    notes: [expect.stringContaining('takes the place')],
  });
  expect(await (await app.api('GET', '/')).text()).toContain('Counts no words.');
});

test('members add versions, and only the owner or an admin archives and restores', async () => {
  const [owner, other] = [await invited(app, 'owner'), await invited(app, 'other')];
  const path = '/api/scenarios/owned';
  await owner.json('PUT', path, named('owned'));
  expect(await other.status('PUT', path, named('owned', { prompt: 'Twice.' }))).toBe(201);
  expect(await other.status('DELETE', path)).toBe(403);
  expect(await owner.status('DELETE', path)).toBe(200);
  expect(await other.status('PATCH', path, { archived: false })).toBe(403);
  expect(await other.status('PUT', path, named('owned', { prompt: 'Twice.' }))).toBe(403);
  expect(await names('q=owned')).toEqual([]);
  expect((await app.api('PATCH', path, { archived: false })).status).toBe(200);
});

test('a key named __proto__ is kept, judged and shown', async () => {
  const value = JSON.parse('{"__proto__":{"a":1}}');
  const scenario = {
    name: 'entries',
    prompt: 'Copy it.',
    reference: 'export const entries = (o) => Object.fromEntries(Object.entries(o).slice(0));',
    fault: { find: '0', replace: '1' },
    fixtures: [{ args: [value], expect: value }],
  };
  await save(scenario);
  const { id, verdict, scenario: ran } = await app.heal('entries');
  expect([verdict, JSON.stringify(ran.fixtures[0]?.args)]).toEqual(['HEALED', JSON.stringify([value])]);
  for (const page of [
    '/scenarios/entries',
    '/editor/__data.json?name=entries',
    `/receipts/${id}`,
    `/receipts/${id}.html`,
  ]) {
    const reply = await app.api('GET', page);
    expect([page, reply.status, await reply.text()]).toEqual([
      page,
      200,
      expect.stringContaining('__proto__'),
    ]);
  }
});
