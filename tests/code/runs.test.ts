import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { afterAll, describe, expect, test } from 'vitest';
import { signatureHolds } from '#core/receipt/signing.ts';
import { invited } from '../support/people.ts';
import { ADMIN_TOKEN, serve } from '../support/molt.ts';
import { post } from './support.ts';

const app = await serve({ MOLT_CORS_ORIGIN: 'https://allowed.example' });
afterAll(() => app.stop());
const run = (body: string, fields = {}) => post(app, '/run', { body, ...fields });
const result = async (body: string, fields = {}) => {
  const reply = await run(body, fields);
  expect(reply).toMatchObject({ status: 200, ok: true });
  return reply.result;
};
const chain = (bodies: string[], fields = {}) =>
  post(app, '/run/chain', { steps: bodies.map((body) => ({ body })), ...fields });

/** The server's descendants. */
function processes() {
  const all = execFileSync('ps', ['-eo', 'pid=,ppid=,rss=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  return all
    .filter(([, parent]) => Number(parent) === app.child.pid)
    .map(([pid, , rss, ...args]) => ({ pid: Number(pid), mb: Number(rss) / 1024, args: args.join(' ') }));
}
const guests = () => processes().filter(({ args }) => args.includes('guest.capnp'));

describe("Lab's contract", () => {
  test('a result is saved as a view of a signed receipt, private until it is shared', async () => {
    const { resultId } = await post(app, '/run', { code: 'return 42', unknown: 1 });
    expect(await app.json('GET', `/results/${resultId}.json`)).toMatchObject({
      id: resultId,
      type: 'sandbox',
      request: { template: 'guest@v1', body: 'return 42', capabilities: [] },
      outcome: { ok: true, result: 42 },
      timing: { totalMs: expect.any(Number) },
    });
    const receipt = await app.json('GET', `/receipts/${resultId}.json`);
    expect(receipt).toMatchObject({ kind: 'code', verdict: 'OK', reason: null });
    expect(signatureHolds(receipt)).toBe(true);

    const url = `${app.url}/results/${resultId}`;
    const bare = await fetch(`${url}?a=1`, { redirect: 'manual' });
    expect([bare.status, bare.headers.get('location')]).toEqual([307, `${url}.json?a=1`]);
    expect((await fetch(`${url}.json`)).status).toBe(401);
    await app.json('PUT', `/api/runs/${resultId}/share`);
    expect((await fetch(`${url}.json`)).status).toBe(200);
    const page = await fetch(url, { headers: { accept: 'text/html' }, redirect: 'manual' });
    expect([page.status, page.headers.get('content-type')]).toEqual([200, expect.stringContaining('html')]);
  });

  test("a step's input is its own, else its props, else the previous output", async () => {
    const body = 'return [typeof input === "undefined" ? "none" : input]';
    const steps = [{ body }, { body, name: 'next' }, { body, props: 1 }, { body, props: 1, input: null }];
    const reply = await post(app, '/run/chain', { steps });
    expect(reply.steps).toMatchObject([
      { step: 0, output: ['none'] },
      { step: 1, name: 'next', input: ['none'], output: [['none']], ms: expect.any(Number) },
      { input: 1, output: [1] },
      { input: null, output: [null] },
    ]);
    expect(reply.result).toEqual([null]);
  });

  test.each([
    ['1', null],
    [
      'return { a: undefined, b: [undefined, NaN], c() {}, d: new Date(0) }',
      { b: [null, { $number: 'NaN' }], d: '1970-01-01T00:00:00.000Z' },
    ],
    ['await new Promise((r) => setTimeout(r, 30)); return Date.now() > 1.75e12', true],
    ['const kv = 1, input = 2; return kv + input // end', 3],
    ['setInterval(() => {}, 1); return 1', 1],
  ])('%s gives %j', async (body, expected) => expect(await result(body)).toEqual(expected));

  test.each([
    ['/run', { body: ' ' }, 400, expect.stringContaining('body')],
    ['/run', { body: '1', template: 'x' }, 400, 'unknown template'],
    ['/run', { body: '1', parentId: 'x' }, 400, expect.stringContaining('parentId')],
    ['/run/chain', {}, 400, 'no steps'],
    ['/run/chain', { steps: [] }, 400, 'no steps'],
    ['/run/chain', { steps: [{ body: '1' }, {}] }, 400, 'no steps'],
    ['/run/chain', { steps: Array(51).fill({ body: '1' }) }, 400, expect.stringContaining('50 steps')],
    ['/run/spawn', { body: '1' }, 400, 'spawn capability required'],
    ['/run/generate', {}, 400, 'no prompt'],
    ['/run/other', {}, 404, 'not found'],
  ])('%s refuses request %#', async (path, request, status, error) =>
    expect(await post(app, path, request)).toMatchObject({ status, error }),
  );

  test('an unknown result is a 404, and the catalog lists the seven capabilities', async () => {
    const response = await app.api('GET', '/results/abc.json');
    expect([response.status, await response.json()]).toEqual([404, { error: 'result not found' }]);
    const catalog = await app.json('GET', '/lab/catalog');
    expect(catalog.capabilities).toHaveLength(7);
    expect(catalog.execute.chain).toMatchObject({ method: 'POST', path: '/run/chain' });
  });

  test('an unknown path or method is a JSON 404, except to a browser', async () => {
    const ask = (method: string, path: string, accept: string) =>
      fetch(app.url + path, { method, headers: { accept, authorization: `Bearer ${ADMIN_TOKEN}` } });
    for (const accept of ['*/*', 'application/json'])
      for (const [method, path] of [
        ['GET', '/nope'],
        ['POST', '/api/nope'],
        ['GET', '/seed'],
        ['POST', '/lab/catalog'],
        ['POST', '/results/a'],
      ] as const) {
        const response = await ask(method, path, accept);
        expect([path, response.status, await response.json()]).toEqual([path, 404, { error: 'not found' }]);
      }
    expect(await (await ask('GET', '/nope', 'text/html')).text()).toContain('<html');
  });

  test("a member may seed, which leaves an admin's keys alone", async () => {
    await app.json('PUT', '/api/admin/stores/kv', { 'config:theme': 'light' });
    expect(await (await invited(app, 'member')).json('POST', '/seed', {})).toEqual({ ok: true, seeded: 4 });
    const body = 'return [await kv.get("config:theme"), (await kv.list("user:")).length]';
    expect(await result(body, { capabilities: ['kvRead'] })).toEqual(['light', 3]);
  });

  test('a run stores neither an audit entry nor a private input', async () => {
    const { resultId } = await run('return 1');
    expect(JSON.stringify(await app.json('GET', '/api/admin/audit'))).not.toContain('POST /run');
    expect((await app.api('GET', `/api/runs/${resultId}/input`)).status).toBe(404);
  });

  test('only a configured origin is allowed', async () => {
    const allowed = async (origin: string) => {
      const response = await fetch(`${app.url}/run`, { method: 'OPTIONS', headers: { origin } });
      expect(response.status).toBe(200);
      return response.headers.get('access-control-allow-origin');
    };
    expect(await allowed('https://allowed.example')).toBe('https://allowed.example');
    expect(await allowed('https://other.example')).toBe(null);
  });

  test('an allowed origin may use every method of the API', async () => {
    const headers = { origin: 'https://allowed.example', 'access-control-request-method': 'PUT' };
    const response = await fetch(`${app.url}/api/runs/any/share`, { method: 'OPTIONS', headers });
    expect(response.headers.get('access-control-allow-methods')).toContain('PUT, PATCH, DELETE');
  });
});

describe("Lab's faults", () => {
  test('no state survives between runs or steps', async () => {
    const body = 'globalThis.n = (globalThis.n ?? 0) + 1; return n';
    expect([await result(body), await result(body), await result(body)]).toEqual([1, 1, 1]);
    expect((await chain([body, body])).result).toBe(1);
  });

  test.each([
    ['while (true) {}'],
    ['try { for (;;); } catch {} return 1'],
    ['await new Promise(() => setInterval(() => {}, 5))'],
    ['await new Promise(() => {})'],
    ['return /(a+)+$/.test("a".repeat(60) + "b")'],
    ['await spawn(`return /(a+)+$/.test("a".repeat(60) + "b")`)'],
  ])('%s times out, and harms neither earlier steps nor other runs', async (body) => {
    const steps = [{ body: 'return 1' }, { body, capabilities: ['spawn'] }];
    const runaway = post(app, '/run/chain', { steps, timeoutMs: 400 });
    expect(await Promise.all([0, 1, 2, 3].map((n) => result(`return ${n}`)))).toEqual([0, 1, 2, 3]);
    expect(await runaway).toMatchObject({
      status: 500,
      reason: 'timeout',
      steps: [{ output: 1 }],
      failedStep: { step: 1 },
    });
  });

  test('steps that only wait make room for others', async () => {
    const capabilities = ['durableObjectFetch'];
    const waiter = `await labDo.fetch('gate', { method: 'POST', path: '/sql/exec', body: { sql: 'CREATE TABLE IF NOT EXISTS t (n); INSERT INTO t VALUES (1)' } });
      const count = { method: 'POST', path: '/sql/query', body: { sql: 'SELECT count(*) AS n FROM t' } };
      while ((await labDo.fetch('gate', count)).rows[0].n < input) await new Promise((r) => setTimeout(r, 1_500));`;
    const input = availableParallelism() + 6;
    await Promise.all(
      Array.from({ length: input }, () => result(waiter, { capabilities, input, timeoutMs: 60_000 })),
    );
  });

  test('a step that times out keeps its logs', async () => {
    for (const wait of ['for (;;);', 'await new Promise((r) => setTimeout(r, 1e6))'])
      expect(await run(`console.log('so far'); ${wait}`, { timeoutMs: 300 })).toMatchObject({
        reason: 'timeout',
        logs: 'so far\n',
      });
  });

  test('a timer that a step leaves behind never runs', async () => {
    await result('setTimeout(() => /(a+)+$/.test("a".repeat(60) + "b"), 100)');
    const sleeper = 'await new Promise((r) => setTimeout(r, 300)); return 1';
    expect(await result(sleeper, { timeoutMs: 3_000 })).toBe(1);
  });

  test('a step that is loaded ahead runs only in its turn, however long the one before takes or if it fails', async () => {
    const mark = {
      body: 'await labDo.fetch("ahead", { method: "PUT", body: input }); return input + 1',
      capabilities: ['durableObjectFetch'],
    };
    const after = (body: string) =>
      post(app, '/run/chain', { steps: [{ body }, mark, { body: 'return input * 2' }] });
    expect(await after('return 1')).toMatchObject({ result: 4 });
    expect(await after('await new Promise((wake) => setTimeout(wake, 200)); return 2')).toMatchObject({
      result: 6,
    });
    const stored = () =>
      result('return labDo.fetch("ahead", { method: "GET" })', { capabilities: mark.capabilities });
    const before = await stored();
    for (let round = 0; round < 10; round++)
      expect(await after('throw new Error("no")')).toMatchObject({ ok: false });
    expect(await stored()).toEqual(before);
    expect(await chain(['return 1', 'return /(/'])).toMatchObject({
      error: expect.stringMatching(/^guest body syntax/),
    });
  });

  test('a failed chain keeps its steps, and says where and how it failed', async () => {
    const failing = 'interface A {\n  a: number\n}\nconsole.log("at", input)\nreturn (input as any).b.c';
    const reply = await chain(['console.warn(1, "a"); return { a: 1 }', failing, 'return 3']);
    const expected = {
      steps: [{ step: 0, output: { a: 1 }, logs: '1 a\n' }],
      failedStep: { step: 1, input: { a: 1 }, errorType: 'TypeError', line: 5, logs: 'at {"a":1}\n' },
    };
    expect(reply).toMatchObject({ status: 500, ok: false, reason: 'runtime', ...expected });
    expect(await app.json('GET', `/results/${reply.resultId}.json`)).toMatchObject(expected);
  });

  test.each([
    ['throw "boom"', 'runtime', 'boom', undefined],
    ['throw { code: 7 }', 'runtime', '{"code":7}', undefined],
    ['\nthrow new Error("not permitted")', 'runtime', 'not permitted', 2],
    ['throw new Error("KvRead capability not granted")', 'runtime', 'KvRead', 1],
    ['throw new RangeError("Invalid string length")', 'runtime', 'Invalid string length', 1],
    ['const f = () => 1 + f();\nf()', 'runtime', 'Maximum call stack', 1],
    [
      'Promise.allSettled = Promise.reject.bind(Promise, new Error("out of memory"))',
      'runtime',
      'isolate down',
      undefined,
    ],
    [
      'Object.prototype.toJSON = JSON.parse.bind(0, \'"out of memory"x\')',
      'runtime',
      'isolate down',
      undefined,
    ],
    ['await kv.get("a").catch(() => {}); throw new Error("mine")', 'runtime', 'mine', 1],
    ['\n\nawait kv.get("a")', 'capability_denied', 'KvRead capability not granted', 3],
    [`await fetch("${app.url}/health")`, 'sandbox_violation', 'not permitted', 1],
    [`new WebSocket("${app.url.replace('http', 'ws')}")`, 'sandbox_violation', 'not permitted', 1],
    ['await new Promise(() => setTimeout(() => {\nnull.a }))', 'runtime', 'null', 2],
    ['const a = 1\nconst = 2', 'runtime', 'guest body syntax: ', 2],
    ['}, async () => {', 'runtime', 'guest body syntax: ', 1],
    ['await import("cloudflare:workers")', 'runtime', 'Imports are not available', 1],
    ['eval("1")', 'runtime', 'Code generation', 1],
    [
      'return { a: [1, Promise.resolve()] }',
      'runtime',
      '`result.a[1]` is an object of type Promise',
      undefined,
    ],
    ['const a = {}; a.self = a; return a', 'runtime', '`result.self` is a circular reference', undefined],
    ['return "x".repeat(27e6)', 'budget', '5,000,000 characters', undefined],
    ['const all = []; for (;;) all.push(new Array(1e6).fill(1))', 'budget', '128 MB', undefined],
  ])('the host gives the reason for %s', async (body, reason, error, line) => {
    const reply = await run(body);
    expect(reply).toMatchObject({
      status: 500,
      ok: false,
      verdict: 'FAILED',
      reason,
      error: expect.stringContaining(error),
    });
    expect(reply.failedStep.line).toBe(line);
    expect((await app.json('GET', `/results/${reply.resultId}.json`)).outcome.reason).toBe(reason);
  });

  test('Map, Set, Error and BigInt are kept, and objects that look like them are left alone', async () => {
    const reply = await chain([
      'return [new Map([["a", 1n]]), new Set([1]), new RangeError("no"), { $set: [1] }]',
      'return [input[0].get("a") === 1n, input[1].has(1), input[2].message, input[3].$set]',
    ]);
    expect(reply.steps[0].output.slice(0, 3)).toEqual([
      { $map: [['a', { $bigint: '1' }]] },
      { $set: [1] },
      { $error: { name: 'RangeError', message: 'no' } },
    ]);
    expect(reply.result).toEqual([true, true, 'no', [1]]);
    const input = { update: { $set: { a: 1 } }, other: { $opaque: 'x' } };
    expect(await result('return input', { input })).toEqual(input);
  });

  test('TypeScript, the v flag and input are accepted, and a misspelt capability is not', async () => {
    expect(
      await result(
        'const s: Set<string> = new Set<string>([input]); return /[\\p{L}--[a-z]]/v.test([...s][0]!)',
        { input: 'É' },
      ),
    ).toBe(true);
    for (const reply of [
      await run('1', { capabilities: ['kvread'] }),
      await post(app, '/run/chain', { steps: [{ body: '1', capabilities: ['kvread'] }] }),
    ])
      expect(reply).toMatchObject({
        status: 400,
        error: expect.stringMatching(/"kvread".*kvRead, workersAi/),
      });
  });

  test('malformed JSON gets a JSON error', async () =>
    expect(await post(app, '/run', '{"body":')).toMatchObject({
      status: 400,
      error: expect.stringContaining('not JSON'),
    }));

  test('memory does not grow with the number of different bodies', async () => {
    const batch = async (from: number) => {
      for (let n = from; n < from + 200; n += 50)
        await chain(Array.from({ length: 50 }, (_, step) => `return ${n + step}`));
      return Math.max(...guests().map(({ mb }) => mb));
    };
    const warm = await batch(0);
    await batch(200);
    // An isolate that was kept would cost about 2 MB.
    expect((await batch(400)) - warm).toBeLessThan(200);
  });
});

describe('patterns', () => {
  test('checks are all run, and judged by the host', async () => {
    const reply = await run(
      'check("map", new Map([[1, 2]]), new Map([[1, 2]])); check("sum", 1 + 1, 3); check("true", 2 > 1)',
    );
    expect(reply).toMatchObject({ reason: 'verify_failed', error: '1 of 3 checks failed: sum' });
    expect(reply.checks).toMatchObject([{ ok: true }, { ok: false, actual: 2, expected: 3 }, { ok: true }]);
  });

  test('a repeated run groups its failures, and shows the first', async () => {
    const body = 'if (input % 4 === 1) throw new Error(`slot ${input}`)\nif (input === 6) null.a';
    const reply = await chain(['return repetition', body], { repeat: 10 });
    expect(reply.failedStep).toMatchObject({ input: 1 });
    expect(reply.repeats).toMatchObject({
      ran: 10,
      passed: 6,
      failures: [
        { step: 1, line: 1, repetitions: [1, 5, 9] },
        { line: 2, repetitions: [6] },
      ],
    });
  });

  test('a fork links to its parent', async () => {
    const { resultId: parentId } = await run('return 1');
    const { resultId } = await run('return 2', { parentId });
    expect(await app.json('GET', `/results/${resultId}.json`)).toMatchObject({ parentId });
  });
});

test("a sandbox outage is ERROR, and not the code's failure", async () => {
  const step = {
    body: 'await labDo.fetch("o", { method: "PUT", body: 1 }); await new Promise((r) => setTimeout(r, 50_000))',
    capabilities: ['durableObjectFetch'],
  };
  const running = post(app, '/run/chain', { steps: [{ body: 'return 1' }, step], timeoutMs: 60_000 });
  const stored = () =>
    result('return (await labDo.fetch("o", { method: "GET" })).value', { capabilities: step.capabilities });
  await expect.poll(stored, { timeout: 30_000 }).toBe(1);
  for (const { pid } of guests()) process.kill(pid, 'SIGKILL');
  expect(await running).toMatchObject({ verdict: 'ERROR', reason: 'runner_lost', steps: [{ output: 1 }] });
  expect(await result('return 1')).toBe(1);
});
