import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { serve, type Molt } from '../support/molt.ts';
import { chunk, sse, startModelServer, type ModelServer, type Turn } from '../support/model-server.ts';
import { brokenDouble, DOUBLE, write } from '../support/scenarios.ts';
import { person } from '../support/people.ts';

const MODEL = 'openai-compatible/scripted';
const REPLY_TOKENS = 1_000;
const CAPPED = { verdict: 'ERROR', reason: 'spending_cap' };
const poll = <T>(read: () => T) => expect.poll(read, { timeout: 30_000 });

let app: Molt;
let server: ModelServer;
let turn: (afterTool: boolean) => Turn;

const heals = (afterTool: boolean) => (afterTool ? 'Done.' : write(DOUBLE));
const hangs = () => () => {};
/** Never finishes, and each reply is as long as it may be, which costs one dollar. */
const spends = () => ({ calls: [{ name: 'list_tools' }], usage: { input: 1, output: REPLY_TOKENS } });

const setCaps = (caps: object) => app.json('PUT', '/api/admin/caps', caps);
const spent = async () => (await app.json('GET', '/api/admin/caps')).spent;
const spending = async () => (await app.json('GET', '/api/admin/dashboard')).spending[0];
const banner = async () =>
  /A spending cap is stopping runs[^]*?<\/aside>/.exec(await (await app.api('GET', '/suites')).text())?.[0];
const setPrice = (price: object | null) => app.json('PUT', '/api/admin/prices', { model: MODEL, price });

const settings = () => ({ ...server.env, MOLT_MAX_OUTPUT_TOKENS: String(REPLY_TOKENS) });

beforeAll(async () => {
  server = await startModelServer(({ body }) => turn(body.messages.at(-1)?.role === 'tool'));
  app = await serve(settings());
});
afterEach(async () => {
  await setCaps({});
  server.requests.length = 0;
});
afterAll(() => Promise.all([app.stop(), server.close()]));

test('a model with no price is counted in tokens, and in dollars once it is given one', async () => {
  turn = heals;
  expect((await app.heal(brokenDouble)).usage.costUsd).toBeNull();
  expect(await spent()).toEqual({ dailyUsd: 0, monthlyUsd: 0, dailyTokens: 240 });
  await setCaps({ dailyTokens: 300 });
  expect(await app.heal(brokenDouble)).toMatchObject({
    ...CAPPED,
    message: expect.stringContaining('300 tokens'),
  });

  await setCaps({ monthlyUsd: 100 });
  const refused = await app.api('POST', '/api/runs', { scenario: brokenDouble });
  expect([refused.status, (await refused.json()).error]).toEqual([
    400,
    expect.stringContaining(`price of ${MODEL}`),
  ]);
  expect(await banner()).toContain(`price of ${MODEL}`);

  await setPrice({ input: 0, output: 1_000 });
  expect((await app.heal(brokenDouble)).usage.costUsd).toBe(0.04);
  expect(await spent()).toEqual({ dailyUsd: 0.04, monthlyUsd: 0.04, dailyTokens: 480 });
  expect(await spending()).toMatchObject({ usd: 0.04, tokens: 480, unpricedTokens: 240 });
  expect(await (await app.api('GET', '/admin')).text()).toContain('$0.04 + unknown');
  expect(await banner()).toBeUndefined();
});

test('many runs at once stay under a cap together, and deleting them gives nothing back', async () => {
  turn = spends;
  await setCaps({ dailyUsd: (await spent()).dailyUsd + 3.5 });
  const receipts = await Promise.all([1, 2, 3, 4, 5].map(() => app.heal(brokenDouble)));
  expect(receipts).toMatchObject(receipts.map(() => CAPPED));
  expect(server.requests).toHaveLength(3);

  for (const { id } of receipts) await app.json('DELETE', `/api/runs/${id}`);
  expect(await app.heal(brokenDouble)).toMatchObject(CAPPED);
  expect(server.requests).toHaveLength(3);
  expect((await app.heal(brokenDouble, { agent: 'baseline' })).verdict).toBe('HEALED');
  expect(await banner()).toContain('the next request could take $1');
});

test('a suite stays under its cap however many of its runs are under way, and a retry can remove the cap', async () => {
  turn = spends;
  const suite = { scenarios: [brokenDouble], repeat: 6, concurrency: 6, maxCostUsd: 3.5 };
  const { id } = await app.json('POST', '/api/suites', suite);
  const report = () => app.json('GET', `/api/suites/${id}`);
  await poll(report).toMatchObject({ status: 'ended', errors: 6, costUsd: 3 });
  expect(server.requests).toHaveLength(3);

  turn = heals;
  await app.json('POST', `/api/suites/${id}/retry?maxCostUsd=none`);
  await poll(report).toMatchObject({ status: 'ended', healed: 6, maxCostUsd: null });
});

test('a run waits for room that another only holds, and is not stopped for it', async () => {
  turn = heals;
  await setCaps({ monthlyUsd: (await spent()).monthlyUsd + 1.5 });
  const receipts = await Promise.all([1, 2, 3].map(() => app.heal(brokenDouble)));
  expect(receipts.map(({ verdict }) => verdict)).toEqual(['HEALED', 'HEALED', 'HEALED']);
});

test('raising the concurrency starts waiting runs, and lowering a cap stops those under way', async () => {
  turn = hangs;
  await app.json('PATCH', '/api/admin/settings', { MOLT_CONCURRENCY: 1 });
  const ids = [await app.start(brokenDouble), await app.start(brokenDouble), await app.start(brokenDouble)];
  expect(await app.json('GET', '/api/admin/queue')).toMatchObject({
    running: { count: 1 },
    queued: { count: 2 },
  });
  await app.json('PATCH', '/api/admin/settings', { MOLT_CONCURRENCY: 2 });
  // Sooner than a waiting run would ask by itself.
  await expect
    .poll(() => app.json('GET', '/api/admin/queue'), { timeout: 15_000 })
    .toMatchObject({ running: { count: 2 }, queued: { count: 1 } });
  await poll(() => server.requests.length).toBe(2);

  await setCaps({ dailyUsd: 1 });
  for (const id of ids) expect((await app.follow(id)).receipt).toMatchObject(CAPPED);
  expect(server.requests).toHaveLength(2);
  // The proxy learns only after their runs have ended that nobody waits for these.
  await poll(spending).toMatchObject({ unreportedRequests: 2 });
});

test('a request that is cut, or that a restart interrupts, is of unknown usage: it counts for caps alone', async () => {
  const before = await spending();
  const { held } = await app.json('GET', '/api/admin/caps');
  const cut: Turn = (response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(sse(chunk({ content: 'I will' })));
  turn = () => (server.requests.length === 1 ? cut : hangs());
  const id = await app.start(brokenDouble);
  await poll(() => server.requests.length).toBe(2);
  expect(await spending()).toEqual({ ...before, unreportedRequests: before.unreportedRequests + 1 });

  await app.stop('SIGKILL');
  turn = heals;
  app = await serve(settings(), { cwd: app.cwd });
  expect((await app.follow(id)).receipt.verdict).toBe('HEALED');
  expect(await spending()).toMatchObject({
    usd: expect.closeTo(before.usd + 0.04, 9),
    unreportedRequests: before.unreportedRequests + 2,
  });
  expect((await app.json('GET', '/api/admin/caps')).held.dailyUsd).toBe(held.dailyUsd + 2);

  await setCaps({ dailyUsd: (await spent()).dailyUsd + held.dailyUsd + 2.5 });
  expect(await app.heal(brokenDouble)).toMatchObject({
    ...CAPPED,
    message: expect.stringContaining('by requests that reported no usage'),
  });
});

test('the demo is closed until opened, shows visitors only its own runs, and keeps to its limits', async () => {
  const visitor = person(app);
  const configure = (demo: object) =>
    app.api('PUT', '/api/admin/demo', { enabled: true, agent: 'baseline', ...demo });
  const begin = () => visitor.submit('/demo', { scenario: 'another', model: MODEL });
  expect([await visitor.status('GET', '/demo'), (await begin()).status]).toEqual([404, 404]);
  expect((await configure({ scenario: 'nothing' })).status).toBe(404);

  await configure({ perMinute: 2, perDay: 3 });
  const replies = await Promise.all([1, 2, 3, 4].map(begin));
  expect(replies.map(({ status }) => status).sort()).toEqual([303, 303, 429, 429]);
  const id = replies
    .map(({ headers }) => headers.get('location'))
    .find(Boolean)!
    .split('=')[1]!;
  expect(await visitor.watch(id)).toBe(101);
  expect(await visitor.status('POST', `/api/runs/${id}/cancel`)).toBe(401);
  expect((await app.follow(id)).receipt).toMatchObject({
    scenario: { name: 'wordcount' },
    agent: { name: 'baseline' },
  });
  expect(await visitor.status('GET', `/receipts/${id}`)).toBe(200);

  const other = await app.start(brokenDouble, { agent: 'baseline' });
  expect([await visitor.watch(other), await visitor.status('GET', `/demo?run=${other}`)]).toEqual([401, 404]);

  await configure({ perMinute: 100, perDay: 3 });
  expect((await begin()).status).toBe(303);
  expect(await (await begin()).text()).toContain('all its runs for today');

  await configure({ enabled: false });
  expect([await visitor.watch(id), await visitor.status('GET', `/receipts/${id}`)]).toEqual([401, 401]);
});

test("a demo run's ERROR tells visitors nothing of the provider, and the log tells the operator", async () => {
  turn = () => (response) => void response.writeHead(401).end('{"error":"No seat left for org-private"}');
  await app.json('PUT', '/api/admin/demo', { enabled: true, agent: 'pi', perMinute: 100, perDay: 100 });
  const id = (await person(app).submit('/demo')).headers.get('location')!.split('=')[1]!;
  const seen = await app.follow(id);
  expect(seen.receipt).toMatchObject({ verdict: 'ERROR', reason: 'model_unavailable' });
  expect(JSON.stringify(seen)).not.toMatch(/org-private|127\.0\.0\.1/);
  await poll(() => app.output.stdout + app.output.stderr).toContain('org-private');
});
