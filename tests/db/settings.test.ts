import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve, type Molt } from '../support/molt.ts';
import { answers, startModelServer, type ModelServer } from '../support/model-server.ts';
import { brokenDouble, DOUBLE, write } from '../support/scenarios.ts';
import { openDatabase } from '../support/history.ts';

const KEY = 'made-up-stored-key';

let app: Molt;
let first: ModelServer;
let second: ModelServer;
const environment = () => ({
  OPENAI_BASE_URL: first.url,
  OPENAI_API_KEY: 'made-up-ambient-key',
  MOLT_PROVIDER_AMBIENT_URL: first.url,
  MOLT_PROVIDER_AMBIENT_KEY: 'made-up-named-key',
});

const start = () =>
  startModelServer(({ body, headers }) => {
    if (headers.authorization === 'Bearer wrong-key')
      return answers(401, { error: 'wrong-key is not valid' });
    return body.messages.at(-1)?.role === 'tool' ? 'Done.' : write(DOUBLE);
  });
beforeAll(async () => {
  [first, second] = await Promise.all([start(), start()]);
  app = await serve(environment());
});
afterAll(() => Promise.all([app.stop(), first.close(), second.close()]));

const store = (changes: object) => app.json('PATCH', '/api/admin/settings', changes);
const probe = (provider = 'openai-compatible') =>
  app.json('POST', '/api/admin/connection-tests', { provider });
async function keySentTo(server: ModelServer) {
  server.requests.length = 0;
  expect(await probe()).toMatchObject({ ok: true });
  return server.requests[0]!.headers.authorization;
}

test('a provider entered by an admin is used by the next run, and its key is never shown', async () => {
  expect((await app.json('GET', '/api/models')).default.name).toBe('baseline');
  const states = await store({ CODEMODE_PROVIDER: 'openai-compatible', OPENAI_API_KEY: KEY });
  expect(states.OPENAI_API_KEY).toEqual({ source: 'stored', inEnvironment: true, stale: false, shown: null });
  expect((await app.json('GET', '/api/models')).models).toEqual([
    'openai-compatible/scripted',
    'ambient/scripted',
  ]);

  expect(await app.heal(brokenDouble)).toMatchObject({ verdict: 'HEALED', agent: { name: 'pi' } });
  expect(first.requests[0]!.headers.authorization).toBe(`Bearer ${KEY}`);
  for (const path of [
    '/admin/providers',
    '/admin/limits',
    '/api/admin/settings',
    '/api/admin/audit',
    '/api/status',
  ])
    expect(await (await app.api('GET', path)).text(), path).not.toContain('made-up-');
});

test("the status holds no digest of the server's own secrets, since one of them is the private key", async () => {
  const { settings } = await app.json('GET', '/api/status');
  expect(settings).toHaveProperty('OPENAI_BASE_URL');
  expect(Object.keys(settings).filter((name) => /SIGNING|SECRET|ADMIN_TOKEN/.test(name))).toEqual([]);
});

test("neither a stored key nor the environment's follows a new address", async () => {
  expect((await store({ OPENAI_BASE_URL: second.url })).OPENAI_API_KEY.source).toBeNull();
  expect(await keySentTo(second)).toBeUndefined();
  await store({ OPENAI_API_KEY: KEY });
  await store({ OPENAI_BASE_URL: `${second.url}/` });
  expect(await keySentTo(second)).toBe(`Bearer ${KEY}`);
  await store({ OPENAI_BASE_URL: null });
  expect(await keySentTo(first)).toBe('Bearer made-up-ambient-key');
});

test('the connection test names what is wrong, without the key', async () => {
  await store({ OPENAI_API_KEY: 'wrong-key' });
  expect(await probe()).toEqual({
    ok: false,
    message: expect.stringMatching(/HTTP 401.*\[key\] is not valid.*Check OPENAI_API_KEY/),
  });
  const gone = await start();
  await gone.close();
  await store({ OPENAI_BASE_URL: gone.url });
  expect(await probe()).toEqual({ ok: false, message: expect.stringContaining('could not be reached') });
  await store({ OPENAI_BASE_URL: null });
});

test.each([
  ['anthropic', 'ANTHROPIC', '/v1/messages', { type: 'message', content: [{ type: 'text', text: 'OK' }] }],
  [
    'cloudflare-workers-ai',
    'CLOUDFLARE',
    '/v1/accounts/an-account/ai/v1/chat/completions',
    { choices: [{ message: { content: 'OK' } }] },
  ],
])('the connection test reaches %s with its own key', async (provider, prefix, path, reply) => {
  const server = await startModelServer([answers(200, reply), answers(200, { page: 'of another service' })]);
  const entered = {
    CLOUDFLARE_ACCOUNT_ID: 'an-account',
    [`${prefix}_BASE_URL`]: server.url,
    [`${prefix}_API_KEY`]: KEY,
  };
  await store(entered);
  const results = [await probe(provider), await probe(provider)];
  await store(Object.fromEntries(Object.keys(entered).map((name) => [name, null])));
  await server.close();
  expect(results).toMatchObject([{ ok: true }, { ok: false }]);
  expect(server.requests[0]!.path).toBe(path);
  expect(JSON.stringify(server.requests[0]!.headers)).toContain(KEY);
});

test('a provider that an admin names is used beside the others, and its key stays with its address', async () => {
  const states = await store({ MOLT_PROVIDER_MY_LAB_URL: second.url, MOLT_PROVIDER_MY_LAB_KEY: KEY });
  expect(states.MOLT_PROVIDER_MY_LAB_KEY).toMatchObject({ source: 'stored', shown: null });
  expect((await app.json('GET', '/api/models')).models).toEqual(
    expect.arrayContaining(['openai-compatible/scripted', 'my-lab/scripted', 'ambient/scripted']),
  );
  await app.json('PUT', '/api/admin/prices', { model: 'my-lab/scripted', price: { input: 1, output: 2 } });
  second.requests.length = 0;
  expect(await app.heal(brokenDouble, { model: 'my-lab/scripted' })).toMatchObject({
    verdict: 'HEALED',
    usage: { costUsd: 0.00028 },
  });
  expect(second.requests[0]!.headers.authorization).toBe(`Bearer ${KEY}`);

  for (const change of [{ MOLT_PROVIDER_MY_LAB_URL: first.url }, { MOLT_PROVIDER_MY_LAB_SERVICE: 'azure' }]) {
    await store({ MOLT_PROVIDER_MY_LAB_KEY: KEY });
    expect((await store(change)).MOLT_PROVIDER_MY_LAB_KEY.source).toBeNull();
  }
  expect(
    (await store({ MOLT_PROVIDER_AMBIENT_URL: second.url })).MOLT_PROVIDER_AMBIENT_KEY.source,
  ).toBeNull();
  const gone = await store({
    MOLT_PROVIDER_MY_LAB_URL: null,
    MOLT_PROVIDER_MY_LAB_SERVICE: null,
    MOLT_PROVIDER_AMBIENT_URL: null,
  });
  expect(gone).not.toHaveProperty('MOLT_PROVIDER_MY_LAB_URL');
  expect(gone.MOLT_PROVIDER_AMBIENT_KEY.source).toBe('environment');
});

test.each([
  { MOLT_PROVIDER_LAB_URL: 'not an address' },
  { MOLT_PROVIDER_lab_URL: 'http://127.0.0.1' },
  { MOLT_CONCURRENCY: 0 },
  { OPENAI_BASE_URL: 'not an address' },
  { OPENAI_API_KEY: 'two\nlines' },
  { CODEMODE_PROVIDER: 'nobody' },
  { MOLT_ADMIN_TOKEN: 'mine' },
])('%j is refused, and nothing is stored', async (changes) => {
  const before = await app.json('GET', '/api/admin/settings');
  expect(
    (await app.api('PATCH', '/api/admin/settings', { CODEMODE_MODEL: 'other', ...changes })).status,
  ).toBe(400);
  expect(await app.json('GET', '/api/admin/settings')).toEqual(before);
});

test('a stored key is encrypted, survives a restart, and is set aside if its address or the secret changes', async () => {
  await store({ OPENAI_API_KEY: KEY });
  await app.stop();
  const db = openDatabase(app.cwd);
  const { encrypted } = db.prepare("select * from stored_settings where name = 'OPENAI_API_KEY'").get()!;
  db.close();
  expect(encrypted + Buffer.from(String(encrypted), 'base64').toString()).not.toContain(KEY);

  for (const change of [{ OPENAI_BASE_URL: second.url }, { MOLT_SIGNING_KEY: 'another secret' }]) {
    app = await serve({ ...environment(), ...change }, app);
    expect((await app.json('GET', '/api/admin/settings')).OPENAI_API_KEY).toMatchObject({
      source: 'environment',
      stale: true,
    });
    expect((await app.json('GET', '/api/status')).notices).toContainEqual(
      expect.stringContaining('The stored OPENAI_API_KEY is unused'),
    );
    await app.stop();
  }
  app = await serve(environment(), app);
  expect(await keySentTo(first)).toBe(`Bearer ${KEY}`);
});
