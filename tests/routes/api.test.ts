import { createPublicKey, verify } from 'node:crypto';
import { once } from 'node:events';
import { get } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import WebSocket from 'ws';
import { canonicalJson } from '#core/receipt/signing.ts';
import { ADMIN_TOKEN, serve, type Molt } from '../support/molt.ts';
import { spendLink } from '../support/people.ts';
import { brokenDouble, double } from '../support/scenarios.ts';

let app: Molt;
beforeAll(async () => void (app = await serve({ MOLT_CONCURRENCY: '2' })));
afterAll(() => app.stop());

/** The events that a socket gets, or the status with which it is refused. */
function watch(query: string, headers = {}) {
  const socket = new WebSocket(`${app.url.replace('http', 'ws')}/ws/loop?${query}`, { headers });
  const events: { seq: number }[] = [];
  return new Promise((resolve) => {
    socket.on('message', (data) => events.push(JSON.parse(String(data))));
    socket.on('close', () => resolve(events));
    socket.on('unexpected-response', (_, response) => resolve(response.statusCode));
  });
}

test('with no model the baseline repairs from the reference, and says so', async () => {
  const { signature, ...receipt } = await app.heal('wordcount');
  expect(receipt).toMatchObject({ verdict: 'HEALED', agent: { label: 'baseline, no model' } });
  expect(receipt.phases[0]).toMatchObject({ phase: 'build', skipped: true });
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: signature.publicKey } });
  expect(
    verify(null, Buffer.from(canonicalJson(receipt)), key, Buffer.from(signature.value, 'base64url')),
  ).toBe(true);
});

test('the same seed gives the same fault', async () => {
  const [first, second] = await Promise.all([
    app.heal('wordcount', { seed: 9 }),
    app.heal('wordcount', { seed: 9 }),
  ]);
  expect(second.sources).toEqual(first.sources);
});

test('everything but /health is closed without a valid token', async () => {
  const { id } = await app.heal(brokenDouble);
  const routes = [
    'GET /',
    'GET /api/runs',
    'POST /api/runs',
    'GET /api/status',
    'POST /api/sign-in-links',
    `GET /receipts/${id}`,
    `GET /receipts/${id}.json`,
    `PUT /api/runs/${id}/share`,
    'POST /ai/v1/chat/completions',
  ];
  for (const [method, path] of routes.map((route) => route.split(' '))) {
    for (const headers of [{}, { authorization: 'Bearer wrong' }] as Record<string, string>[]) {
      expect((await fetch(app.url + path, { method, headers })).status, `${method} ${path}`).toBe(401);
    }
  }
  expect(await watch(`run=${id}`)).toBe(401);
  expect((await app.api('POST', '/ai/v1/chat/completions', {})).status).toBe(401);
});

test('sharing opens a receipt to everyone, and unsharing closes it', async () => {
  const { id } = await app.heal(brokenDouble);
  const statuses = () =>
    Promise.all(['', '.json'].map(async (end) => (await fetch(`${app.url}/receipts/${id}${end}`)).status));
  await app.json('PUT', `/api/runs/${id}/share`);
  expect(await statuses()).toEqual([200, 200]);
  await app.json('DELETE', `/api/runs/${id}/share`);
  expect(await statuses()).toEqual([401, 401]);
});

test("the sign-in link works once, and its cookie is no use to another site's page", async () => {
  const signIn = async () => (await spendLink(app.link)).headers.getSetCookie()[0];
  const cookie = (await signIn())!.split(';')[0]!;
  expect(await signIn()).toBeUndefined();

  const post = (origin: string) =>
    fetch(`${app.url}/api/runs`, {
      method: 'POST',
      headers: { cookie, origin },
      body: '{"scenario":"wordcount"}',
    });
  expect((await post('http://elsewhere.example')).status).toBe(403);
  const { id } = (await (await post(app.url)).json()) as { id: string };
  expect(await watch(`run=${id}`, { cookie, origin: 'http://elsewhere.example' })).toBe(403);
  expect(await watch(`run=${id}`, { cookie, origin: app.url })).toContainEqual(
    expect.objectContaining({ type: 'verdict' }),
  );
});

test('an unknown host name is refused', async () => {
  const [response] = await once(
    get(`${app.url}/sign-in`, { headers: { host: 'rebound.example' } }),
    'response',
  );
  expect(response.resume().statusCode).toBe(403);
});

test('a late viewer gets exactly the events after the one that it names', async () => {
  const { events, receipt } = await app.follow(await app.start(brokenDouble));
  expect(await watch(`run=${receipt.id}&after=3`, { authorization: `Bearer ${ADMIN_TOKEN}` })).toEqual(
    events.slice(3),
  );
});

test.each([
  ['{"scenario":', 400, 'not JSON'],
  [{ scenario: 'nothing' }, 404, 'wordcount'],
  [{ scenario: { ...double, fixtures: [{ args: 1, expect: 2 }] } }, 400, 'fixtures[0].args'],
  [{ scenario: 'wordcount', agent: 'pi' }, 400, 'CODEMODE_PROVIDER'],
  [{ scenario: 'wordcount', model: 'anthropic/some-model' }, 400, 'ANTHROPIC_API_KEY'],
  [{ scenario: { ...double, reference: undefined } }, 400, 'no reference'],
])('%j is refused before anything runs', async (body, status, message) => {
  const response = await app.api('POST', '/api/runs', body);
  expect([response.status, await response.json()]).toEqual([
    status,
    expect.objectContaining({ error: expect.stringContaining(message) }),
  ]);
});

test('a scenario that cannot work is ERROR, never a free HEALED', async () => {
  const uncaught = await app.heal({ ...double, fault: { find: 'n * 2', replace: 'n + n' } });
  expect(uncaught).toMatchObject({
    verdict: 'ERROR',
    reason: 'invalid_scenario',
    message: expect.stringContaining('catches the fault'),
  });
  const wrong = await app.heal({ ...double, reference: 'export const double = (n) => n' });
  expect(wrong).toMatchObject({
    reason: 'invalid_scenario',
    message: expect.stringContaining('fixtures[0]'),
  });
});

test('every third fixture is hidden by default, sparing one that catches a given fault', async () => {
  const fixtures = [1, 2, 30, 4, 5, 6].map((n) => ({ args: [n], expect: 2 * n }));
  const shown = async (fault: unknown) =>
    (await app.heal({ ...double, fixtures, fault })).scenario.fixtures.map(({ args }) => args[0]);
  expect(await shown('any')).toEqual([1, 2, 4, 5]);
  expect(await shown({ find: 'n * 2', replace: '(n > 9 ? n * 3 : n * 2)' })).toEqual([1, 2, 30, 4, 5]);
});

test('a receipt larger than a database row is stored whole', async () => {
  const fixtures = [0, 1, 2, 3].map((n) => ({
    args: ['é😀'.repeat(200_000 + n)],
    expect: 600_000 + 3 * n,
    hidden: false,
  }));
  const reference = 'export const size = (text) => text.length + 0';
  const { id } = await app.heal({
    name: 'size',
    prompt: 'Its length.',
    reference,
    fault: { find: '0', replace: '1' },
    fixtures,
  });
  const stored = await app.json('GET', `/receipts/${id}.json`);
  expect(stored.verdict).toBe('HEALED');
  expect(
    JSON.stringify(stored.scenario.fixtures.map(({ args }: { args: string[] }) => args)) ===
      JSON.stringify(fixtures.map(({ args }) => args)),
  ).toBe(true);
});

test('runs past the concurrency limit wait their turn, and lists are filtered and paged, newest first', async () => {
  const ids: string[] = [];
  const failing = { ...double, name: 'paged', export: 'double', reference: 'export const double = 1' };
  for (let n = 0; n < 52; n++) ids.unshift(await app.start(failing));
  await Promise.all(ids.map((id) => app.follow(id)));

  const first = await app.json('GET', '/api/runs?verdict=ERROR&q=paged');
  const second = await app.json('GET', `/api/runs?verdict=ERROR&q=paged&cursor=${first.next}`);
  expect([...first.runs, ...second.runs].map(({ id }) => id)).toEqual(ids);
  expect(second.next).toBeNull();
  expect(await app.json('GET', '/api/runs?verdict=HEALED&q=paged')).toEqual({
    runs: [],
    next: null,
    total: 0,
  });
  expect((await app.json('GET', '/api/runs?q=%25%27zz')).runs).toEqual([]);
});
