import * as fc from 'fast-check';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { Verifier } from '#subjects/function/verifier.ts';
import { GuestPool } from '#local/guests/pool.ts';
import { guestRoutes } from '#local/guests/routes.ts';
import { Host } from '#local/host.ts';
import { hostOf } from '#runs/host-client.ts';
import { hostSandbox } from '#runs/host-sandbox.ts';
import { compileModule } from '#sandbox/compile.ts';
import { listen } from '../../support/listen.ts';

const pool = new GuestPool();
afterAll(() => pool.close());
const verifier = new Verifier(pool, { export: 'f', tolerance: 0 }, 7);
const outcome = async (source: string) => (await verifier.call(source, [])).outcome;
const returned = (value: unknown) => ({ status: 'returned', value });
const job = (source: string, deadlineMs = 500) => ({
  sources: [source],
  exportName: 'f',
  calls: [{ args: [], steps: 1e6 }],
  seed: 1,
  stopAtRunaway: true,
  logs: false,
  deadlineMs,
});

test.each([
  'export const f = (): number => 1 as number',
  'enum E { A = 1 }\ninterface I { a: E }\nexport function f<T>(a?: T) { return E.A }',
  'const g = async () => 1; export { g as f }',
  'export const { a: f = () => 0, b } = { a: () => 1, b: 2 }',
  'const one = await Promise.resolve(1)\nexport default (() => 2)\nexport const f = () => one // end',
  '#!/usr/bin/env node\nexport async function f() { await new Promise((r) => setTimeout(r, 60_000)); return 1 }',
  'const $step = 0, $step$ = 1; export const f = () => { for (;;) return $step$ }',
  'const depth = (n) => (n ? 1 + depth(n - 1) : 0); export const f = () => depth(8000) / 8000',
  'export const f = () => Number(new Intl.NumberFormat("de").format(1.5) === "1,5")',
])('runs %s', async (source) => expect(await outcome(source)).toEqual(returned(1)));

test.each([
  ['steps', 'export function f() { while (true) {} }'],
  ['steps', 'export function f() { try { for (;;); } catch { return 1 } }'],
  ['steps', 'for (;;); export const f = () => 1'],
  ['steps', 'export const f = () => new Promise(() => setInterval(() => {}, 1))'],
  ['stack', 'export function f() { return f() + 1 }'],
  ['pending', 'export const f = () => new Promise(() => {})'],
  ['memory', 'export function f() { const all = []; for (;;) all.push(new Array(1e6).fill(1)) }'],
  ['memory', 'export function f() { let s = "a"; for (;;) s += s }'],
  ['crash', 'export function f() { Object.prototype.toJSON = () => "forged"; return 1 }'],
])('stops for %s: %s', async (cause, source) =>
  expect(await outcome(source)).toEqual({ status: 'stopped', cause }),
);

test.each([
  ['export function f( {', 'SyntaxError'],
  ['export const f = () => /(/', 'Invalid regular expression'],
  ['export const g = () => 1', 'it exports g'],
  ['export const f = 1', 'not a function'],
  ['import fs from "node:fs"; export const f = () => fs', 'Imports are not available'],
  ['export const f = () => import("cloudflare:workers")', 'Imports are not available'],
  ['export const f = new Function("return 1")', 'EvalError'],
])('%s is invalid, with the cause', async (source, cause) => {
  expect(await outcome(source)).toEqual({ status: 'invalid', message: expect.stringContaining(cause) });
});

test('a guest has no network', async () => {
  let reached = false;
  const server = await listen((_, response) => ((reached = true), response.end()));

  const result = await outcome(`export const f = () => fetch('${server.url}')`);
  server.close();
  expect(result).toMatchObject({ status: 'threw', message: expect.stringContaining('not permitted') });
  expect(reached).toBe(false);
});

test('running out of stack does not satisfy a fixture that expects an error', async () => {
  const report = await verifier.check('export function f(n) { if (n) throw new Error("bad input"); f(n) }', [
    { args: [1], throws: 'bad' },
    { args: [1], throws: 'other' },
    { args: [0], throws: true },
  ]);
  expect(report.failed).toEqual([1, 2]);
});

test('each call has a new module, and each check a new isolate', async () => {
  const source = 'let n = 0; export const f = () => [++n, (globalThis.m = (globalThis.m ?? 0) + 1) > 2]';
  const cases = Array(2).fill({ args: [], expect: [1, false] });
  for (let round = 0; round < 2; round++) expect((await verifier.check(source, cases)).failed).toEqual([]);
});

test('the clock and Math.random depend only on the seed', async () => {
  const source =
    'export const f = () => [Math.random(), Date.now(), new Date(), new Date(0) instanceof Date]';
  const first = await outcome(source);
  expect(first).toEqual(
    returned([expect.any(Number), 1735689600000, { $date: '2025-01-01T00:00:00.000Z' }, true]),
  );
  expect(await outcome(source)).toEqual(first);
  expect((await new Verifier(pool, { export: 'f', tolerance: 0 }, 8).call(source, [])).outcome).not.toEqual(
    first,
  );
});

test('a runaway that steps cannot see is killed, and no bystander with it', async () => {
  const runaway = pool.run(job('export const f = () => /(a+)+$/.test("a".repeat(60) + "b")'));
  const bystanders = Promise.all(Array.from({ length: 8 }, (_, n) => outcome(`export const f = () => ${n}`)));
  expect(await runaway).toEqual({ ok: false, cause: 'timeout' });
  expect(await bystanders).toEqual(Array.from({ length: 8 }, (_, n) => returned(n)));
});

test('one source that brings a batch down fails alone', async () => {
  const sources = Array.from({ length: 20 }, () => 'export const f = () => 1');
  sources[7] = 'export function f() { const all = []; for (;;) all.push(new Array(1e6).fill(1)) }';
  sources[12] = 'export const f = () => /(/';
  const reports = await verifier.screen(sources, [{ args: [], expect: 1 }]);
  expect(reports.flatMap(({ failed }, index) => (failed.length > 0 ? [index] : []))).toEqual([7, 12]);
});

test('a batch full of sources that hang costs a bounded number of isolates', async () => {
  const deadlines: number[] = [];
  const hanging = new Verifier(
    { run: async ({ deadlineMs }) => (deadlines.push(deadlineMs), { ok: false, cause: 'timeout' }) },
    { export: 'f', tolerance: 0 },
    7,
    3,
  );
  const screen = () => hanging.screen(Array(500).fill(''), [{ args: [], expect: 1 }]);
  const causes = (await screen()).map(({ failures }) => (failures[0]!.actual as { cause: string }).cause);
  expect(causes).toEqual([...Array(8).fill('timeout'), ...Array(492).fill('skipped')]);
  // Only the whole batch and a lone source get the whole deadline.
  expect(deadlines.slice(0, 4)).toEqual([1_000, 300, 300, 1_000]);
  expect(deadlines).toHaveLength(25);
  await screen();
  expect(deadlines).toHaveLength(26);
});

test('a step reaches its caller through the host callback, and waiting is not counted', async () => {
  const host = new Host(guestRoutes(pool));
  const { url } = await host.listen();
  const sandbox = hostSandbox(hostOf({ MOLT_HOST_URL: url, MOLT_HOST_SECRET: host.secret } as Env));
  const body = 'return Promise.all([kv.get("a"), kv.list().catch((error) => error.message)])';
  const steps = [{ body, capabilities: ['kvRead' as const] }];
  const results = await sandbox.runChain(
    { steps, depth: 0, repetition: 1, deadlineMs: 300 },
    async (method, args) => {
      if (method !== 'kv.get') throw new Error('refused');
      return sleep(900, args);
    },
  );
  expect((await fetch(`${url}/guests`, { method: 'POST' })).status).toBe(401);
  host.close();
  expect(results).toMatchObject([{ output: [['a'], 'refused'] }]);
});

test('metering never changes a result', async () => {
  const { statement } = fc.letrec<{ statement: string }>((tie) => ({
    statement: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(
        'x += 1;',
        'x = (x * 3) % 1000\n',
        'x += [1, 2].map((n) => ({ n })).length;',
        'x += ((a) => (b) => a + b)(1)(2)\n',
        ';',
      ),
      tie('statement').map((body) => `for (let i = 0; i < 2; i++) ${body}`),
      tie('statement').map((body) => `for (const k in [1, 2]) { if (x % 5 == 0) continue; ${body} }`),
      tie('statement').map((body) => `do ${body} while (false);`),
      tie('statement').map((body) => `{ (class { static m() {${body}} }).m(); ({ get g() {${body}} }).g }`),
      fc
        .tuple(tie('statement'), tie('statement'))
        .map(([a, b]) => `if (x % 2) for (const v of 'ab') ${a} else ${b}`),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(fc.array(statement, { maxLength: 4 }), async (statements) => {
      const body = `let x = 1;${statements.join('')} return x`;
      const [metered] = await new Function(`return ${compileModule(`export function f() {${body}}`, 'f')}`)()(
        () => {},
      );
      expect(metered()).toBe(new Function(body)());
    }),
    { seed: 1, numRuns: 200 },
  );
});
