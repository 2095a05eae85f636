import { afterAll, describe, expect, test } from 'vitest';
import { asBody, withoutFences } from '#code/generate.ts';
import { CAPABILITY_IDS } from '#core/code/capabilities.ts';
import { listen } from '../support/listen.ts';
import { answers, startModelServer, streams, USAGE, type Turn } from '../support/model-server.ts';
import { serve } from '../support/molt.ts';
import { post } from './support.ts';

const service = await listen((request, response) => {
  if (request.url === '/base/moved') response.writeHead(302, { location: '/private' });
  response.end(request.url === '/base/long' ? 'x'.repeat(100_000) : request.url);
});

let turn: Turn = '';
const model = await startModelServer(() => turn);
const settings = {
  ...model.env,
  ANTHROPIC_BASE_URL: model.url.replace('/v1', ''),
  ANTHROPIC_API_KEY: 'made-up-key',
  MOLT_CONTAINER_URL: `${service.url}/base`,
};
let app = await serve(settings);
afterAll(async () => {
  await app.stop();
  await model.close();
  service.close();
});

const STORES = '/api/admin/stores';
const run = (capabilities: string[], body: string, fields = {}) =>
  post(app, '/run', { body, capabilities, ...fields });
const result = async (capability: string, expression: string) => {
  const reply = await run([capability], `return ${expression}`);
  expect(reply).toMatchObject({ ok: true });
  return reply.result;
};

test.each([
  ['kvRead', 'kv.list()'],
  ['workersAi', 'ai.run("a")'],
  ['r2Read', 'r2.list()'],
  ['d1Read', 'd1.query("SELECT 1")'],
  ['spawn', 'spawn("1")'],
  ['durableObjectFetch', 'labDo.fetch("a", { method: "GET" })'],
  ['containerHttp', 'labContainer.get()'],
])('%s is denied to a step that has all the others, though an earlier step had it', async (id, call) => {
  const steps = [
    { body: '1', capabilities: [id] },
    { body: `await ${call}`, capabilities: CAPABILITY_IDS.filter((other) => other !== id) },
  ];
  expect(await post(app, '/run/chain', { steps })).toMatchObject({
    reason: 'capability_denied',
    error: `${id[0].toUpperCase()}${id.slice(1)} capability not granted`,
  });
});

test('KV reads are current, apart from results, and complete', async () => {
  const read = async (body: string) => (await post(app, '/run/kv', { body })).result;
  expect(await read('return kv.get("user:1")')).toBe(null);
  expect(await app.json('POST', '/seed')).toEqual({ ok: true, seeded: 4 });
  expect(await read('return kv.get("user:1")')).toBe('{"name":"Alice","role":"admin"}');
  expect(await read('return kv.list()')).toEqual(['config:theme', 'user:1', 'user:2', 'user:3']);
  await app.json(
    'PUT',
    `${STORES}/kv`,
    Object.fromEntries(Array.from({ length: 1_000 }, (_, n) => [`a:${n}`, n])),
  );
  expect(
    await read('return [(await kv.list()).length, (await kv.list("user:")).length, await kv.get("a:999")]'),
  ).toEqual([1_004, 3, '999']);
  await app.json('DELETE', `${STORES}/kv?key=user:1`);
  expect(await read('return kv.get("user:1")')).toBe(null);
});

test('R2 gives what an admin loaded, within its limits', async () => {
  for (const key of ['docs/a.txt', 'docs/b.txt', 'other'])
    await app.json('PUT', `${STORES}/r2?key=${key}`, 'héllo');
  const calls = 'r2.list("docs/"), r2.list(undefined, 1), r2.getText("other"), r2.getText("none")';
  expect(await result('r2Read', `Promise.all([${calls}])`)).toEqual([
    ['docs/a.txt', 'docs/b.txt'],
    ['docs/a.txt'],
    'héllo',
    null,
  ]);
  expect(await run(['r2Read'], 'await r2.getText("other", 5)')).toMatchObject({
    reason: 'runtime',
    error: expect.stringContaining('too large'),
  });
});

describe('d1Read', () => {
  const query = (sql: string, params?: unknown[]) =>
    run(['d1Read'], 'return (await d1.query(...input)).results', { input: [sql, params] });
  const DEMO = [{ id: 1, note: 'engine-d1-demo' }];

  test.each([
    "WITH a AS (SELECT 1) REPLACE INTO lab_demo VALUES (1, 'changed')",
    'SELECT 1; DELETE FROM lab_demo',
    'DELETE FROM lab_demo RETURNING *',
    'DROP TABLE lab_demo; SELECT 1',
    'DELETE FROM lab_demo; COMMIT; SELECT 1',
    'DELETE FROM lab_demo; RELEASE _cf_sync_savepoint_0',
    "INSERT OR ROLLBACK INTO lab_demo VALUES (1, 'changed')",
    'SELECT * FROM runs',
  ])('refuses %s', async (sql) => {
    expect(await query(sql)).toMatchObject({ reason: 'runtime', error: expect.not.stringContaining('JSON') });
    expect((await query('SELECT * FROM lab_demo')).result).toEqual(DEMO);
  });

  test('takes any words in a query, and parameters', async () => {
    expect((await query("SELECT * FROM lab_demo WHERE note = 'update' OR id = ?", [1])).result).toEqual(DEMO);
    await query('PRAGMA case_sensitive_like = on');
    expect((await query("SELECT * FROM lab_demo WHERE note LIKE 'ENGINE%'")).result).toEqual(DEMO);
  });

  test('an endless query times out alone', async () => {
    let ended = false;
    const endless = query(
      'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n',
    );
    void endless.then(() => (ended = true));
    for (let n = 0; n < 5; n++) expect((await run([], 'return 1')).ok).toBe(true);
    expect(ended).toBe(false);
    const behind = query('SELECT * FROM lab_demo');
    expect(await endless).toMatchObject({ reason: 'timeout' });
    expect((await behind).result).toEqual(DEMO);
  });

  test('reads a table that an admin loaded from CSV, which a bad file does not replace', async () => {
    const load = (csv: string, flag = '') => app.api('PUT', `${STORES}/tables?name=parts${flag}`, csv);
    const loaded = await load('\uFEFFcode;unit "price";note;\r\n007;1.5E+00;"a;b";\n12;;;\r\n');
    expect(await loaded.json()).toMatchObject({
      rows: 2,
      notes: [expect.stringContaining('"007" in row 2')],
    });
    expect((await load('a\n1')).status).toBe(400);
    for (const bad of ['a,b\n1', 'a,a\n1,2', 'a,b\n"1,2'])
      expect((await load(bad, '&replace=true')).status).toBe(400);
    expect((await query('SELECT * FROM parts')).result).toEqual([
      { code: '007', 'unit "price"': 1.5, note: 'a;b' },
      { code: '12', 'unit "price"': null, note: null },
    ]);
    expect((await app.json('GET', STORES)).tables).toMatchObject([
      { name: 'lab_demo', columns: 'id, note' },
      { name: 'parts' },
    ]);
  });
});

describe('spawn', () => {
  const nested = (levels: number): string =>
    levels === 0 ? 'return 0' : `return 1 + await spawn(${JSON.stringify(nested(levels - 1))}, ['spawn'])`;

  test('a child gets no more than its parent, and only what it is given', async () => {
    await app.json('POST', '/seed');
    const denied = { reason: 'capability_denied', error: expect.stringContaining('KvRead') };
    expect(await run(['spawn'], 'await spawn("return kv.list()", ["kvRead"])')).toMatchObject(denied);
    expect(await run(['spawn', 'kvRead'], 'await spawn("return kv.list()")')).toMatchObject(denied);
    const child = 'console.log("child"); return [await kv.get("config:theme"), typeof input]';
    expect(
      await run(['spawn', 'kvRead'], `return spawn('${child}', ['kvRead'])`, { input: 1 }),
    ).toMatchObject({ result: ['dark', 'undefined'], logs: 'child\n' });
  });

  test('depth and the number of children are capped', async () => {
    expect(await run(['spawn'], nested(2))).toMatchObject({ result: 2 });
    expect(await run(['spawn'], nested(3))).toMatchObject({ reason: 'capability_denied' });
    expect(await run(['spawn'], nested(1), { depth: 0 })).toMatchObject({ reason: 'capability_denied' });
    expect(await run(['spawn'], nested(4), { depth: 99 })).toMatchObject({ reason: 'capability_denied' });
    expect(await run(['spawn'], 'for (;;) await spawn("1")')).toMatchObject({ reason: 'budget' });
  });

  test('more families than there are processes all finish', async () => {
    const body = `return Promise.all([1, 2, 3].map(() => spawn(${JSON.stringify(nested(2))}, ['spawn'])))`;
    const replies = await Promise.all(Array.from({ length: 10 }, () => run(['spawn'], body, { depth: 3 })));
    expect(replies.map(({ result }) => result)).toEqual(Array(10).fill([2, 2, 2]));
  });
});

test('containerHttp reaches the bound service and nothing beside it', async () => {
  expect(await result('containerHttp', 'labContainer.get("/a?b=1")')).toEqual({
    status: 200,
    body: '/base/a?b=1',
  });
  expect(await result('containerHttp', '(await labContainer.get("/long")).body.length')).toBe(65_536);
  expect(await result('containerHttp', '(await labContainer.get("/moved")).status')).toBe(302);
  expect(await run(['containerHttp'], 'await labContainer.get("/%2e%2e/private")')).toMatchObject({
    error: expect.stringContaining('outside'),
  });
});

describe('models', () => {
  const usageOf = async ({ resultId }: { resultId: string }) =>
    (await app.json('GET', `/receipts/${resultId}.json`)).usage;

  test("ai.run asks the configured model, and its usage is on the run's receipt", async () => {
    turn = 'Hello';
    const reply = await run(['workersAi'], 'return Promise.all([ai.run("a"), ai.run("b")])');
    expect(reply.result).toEqual(['Hello', 'Hello']);
    expect(model.requests.at(-1)?.body).toMatchObject({ model: 'scripted', max_tokens: 16_384 });
    expect(await usageOf(reply)).toMatchObject({
      inputTokens: 2 * USAGE.input,
      outputTokens: 2 * USAGE.output,
    });
  });

  test('many calls at once are not refused for tokens that are only held', async () => {
    turn = 'Hello';
    const reply = await run(
      ['workersAi'],
      'return Promise.all(Array.from({ length: 40 }, () => ai.run("a")))',
    );
    expect(reply.result).toEqual(Array(40).fill('Hello'));
  });

  test("it speaks Anthropic's protocol too", async () => {
    turn = streams(
      { type: 'message_start', message: { usage: { input_tokens: 5, output_tokens: 0 } } },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: '6 * 7' } },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 3 } },
      { type: 'message_stop' },
    );
    const reply = await post(app, '/run/generate', { prompt: 'a', model: 'anthropic' });
    expect(reply).toMatchObject({ result: 42 });
    expect(await usageOf(reply)).toMatchObject({ inputTokens: 5, outputTokens: 3 });
  });

  test('generate runs what the model wrote, or parses it', async () => {
    await app.json('POST', '/seed');
    turn = 'Here:\n```js\n(async () => {\n  input + (await kv.get("config:theme"))\n})();\n```\nEnjoy.';
    const reply = await post(app, '/run/generate', {
      prompt: 'theme',
      capabilities: ['kvRead'],
      input: 'x',
      maxTokens: 1e6,
    });
    expect(reply).toMatchObject({
      result: 'xdark',
      generated: expect.stringMatching(/^return input/),
      generateMs: expect.any(Number),
    });
    expect(model.requests.at(-1)?.body).toMatchObject({
      max_tokens: 4_096,
      messages: [{ content: expect.stringContaining('kv.get') }, { content: 'theme' }],
    });
    turn = '```json\n{"a": null}\n```';
    expect(await post(app, '/run/generate', { prompt: 'a', mode: 'json' })).toMatchObject({
      result: { a: null },
      runMs: 0,
    });
    turn = 'Sorry.';
    expect(await post(app, '/run/generate', { prompt: 'a', mode: 'json' })).toMatchObject({
      status: 500,
      verdict: 'FAILED',
      raw: 'Sorry.',
    });
  });

  test.each([
    ['```\nreturn "```"\n```', 'return "```"'],
    ['const a = 1\na + 1;', 'const a = 1\nreturn a + 1;'],
    ['await (async function () { return 1 })()', 'return 1'],
    ['```ts\nconst a: number = 1\nreturn a', 'const a: number = 1\nreturn a'],
  ])('a reply of %j becomes a body', (reply, body) => expect(asBody(withoutFences(reply))).toBe(body));

  test("a model's outage is ERROR", async () => {
    turn = answers(401, { error: { message: 'bad key' } });
    const outage = { status: 500, verdict: 'ERROR', reason: 'model_unavailable' };
    expect(await run(['workersAi'], 'await ai.run("a")')).toMatchObject(outage);
    expect(await post(app, '/run/generate', { prompt: 'a' })).toMatchObject(outage);
  });

  test("the admin's cap stops a request before it is sent", async () => {
    await app.json('PUT', '/api/admin/caps', { dailyTokens: 10 });
    const sent = model.requests.length;
    expect(await run(['workersAi'], 'await ai.run("a")')).toMatchObject({
      verdict: 'ERROR',
      reason: 'spending_cap',
    });
    expect(model.requests).toHaveLength(sent);
  });
});

test('labDo keeps values and tables for each name, across a crash', async () => {
  const call = (name: string, request: object) =>
    result('durableObjectFetch', `labDo.fetch('${name}', ${JSON.stringify(request)})`);
  const sql = (name: string, path: string, sql: string, params?: unknown[]) =>
    call(name, { method: 'POST', path, body: { sql, params } });
  expect(await call('a', { method: 'put', path: '//k', body: { n: 1 } })).toEqual({
    key: 'k',
    method: 'PUT',
    stored: true,
    value: { n: 1 },
  });
  expect(await call('b', { method: 'GET', path: '/k' })).toEqual({ key: 'k', method: 'GET' });
  expect(await sql('a', '/sql/exec', 'CREATE TABLE t (n); INSERT INTO t VALUES (?)', [7])).toEqual({
    ok: true,
  });
  await run(['durableObjectFetch'], 'labDo.fetch("a", { method: "PUT", body: "not awaited" })');
  expect(
    (await sql('database', '/sql/query', "SELECT name FROM sqlite_master WHERE name = 'lab_demo'")).rows,
  ).toEqual([]);

  await app.stop('SIGKILL');
  app = await serve(settings, { cwd: app.cwd });
  expect(await call('a', { method: 'GET' })).toEqual({ key: '_', method: 'GET', value: 'not awaited' });
  expect(await sql('a', '/sql/query', 'SELECT n FROM t')).toEqual({ ok: true, rows: [{ n: 7 }] });
  expect(await call('a', { method: 'DELETE', path: '/k' })).toEqual({
    key: 'k',
    method: 'DELETE',
    deleted: true,
  });
  expect(await call('a', { method: 'GET', path: '/k' })).not.toHaveProperty('value');
});
