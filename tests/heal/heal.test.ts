import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  chunk,
  sse,
  startModelServer,
  type ModelRequest,
  type ModelServer,
  type Turn,
} from '../support/model-server.ts';
import { serve, type Molt } from '../support/molt.ts';
import { childrenOf, isAlive, runnersOf } from '../support/processes.ts';
import { brokenDouble, DOUBLE, double, DOUBLE_FILE, write } from '../support/scenarios.ts';

const TURN_MS = 4000;
let model: ModelServer;
let app: Molt;
let script: (request: ModelRequest) => Turn | Promise<Turn>;

function play(...turns: Turn[]) {
  model.requests.length = 0;
  script = () => turns.shift() ?? 'fixed it';
}
const lastWords = (index: number) => JSON.stringify(model.requests[index]!.body.messages.at(-1));

beforeAll(async () => {
  model = await startModelServer((request) => script(request));
  app = await serve({
    ...model.env,
    OPENAI_API_KEY: 'made-up-key',
    MOLT_TEMPERATURE: '0',
    MOLT_MAX_OUTPUT_TOKENS: '500',
    CODEMODE_PROMPT_TIMEOUT_MS: String(TURN_MS),
  });
});
afterAll(() => Promise.all([app.stop(), model.close()]));

test('pi builds and heals, and the receipt tells the whole run', async () => {
  play(
    write(DOUBLE),
    'Built.',
    { name: 'read', args: { path: DOUBLE_FILE } },
    write(DOUBLE),
    { name: 'verify' },
    'Repaired.',
  );
  const { events, receipt } = await app.follow(await app.start(double, { seed: 5 }));

  expect(receipt).toMatchObject({
    format: 1,
    kind: 'heal',
    verdict: 'HEALED',
    reason: null,
    seed: 5,
    agent: { name: 'pi', model: 'openai-compatible/scripted' },
    sources: { built: DOUBLE, healed: DOUBLE },
    usage: { inputTokens: 600, outputTokens: 120, costUsd: null },
    signature: { algorithm: 'Ed25519' },
  });
  expect(receipt.id).toMatch(/^[0-9a-f]{32}$/);
  expect(receipt.phases.map(({ phase, ok }) => [phase, ok])).toEqual(
    ['build', 'fault', 'detect', 'heal', 'accept'].map((phase) => [phase, true]),
  );
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect([events[0]!.type, events.at(-1)!.type]).toEqual(['started', 'verdict']);
  expect(lastWords(2)).toMatch(/double\(\d+\) .*; expected \d+/);
  expect(lastWords(3)).toContain(receipt.sources.faulted!.trim());
  expect(model.requests[0]!.body.temperature).toBe(0);
  expect(model.requests[0]!.headers.authorization).toBe('Bearer made-up-key');
  expect(JSON.stringify([events, receipt, model.requests.map(({ body }) => body)])).not.toMatch(
    /\b48151\b|\b96302\b|made-up-key/,
  );
});

test('a model that only says "fixed it" is FAILED after exactly `attempts` tries', async () => {
  play();
  const receipt = await app.heal({ ...brokenDouble, attempts: 4 });
  expect(receipt).toMatchObject({
    verdict: 'FAILED',
    reason: 'attempts_exhausted',
    sources: { healed: null },
  });
  expect(receipt.attempts).toHaveLength(4);
  expect(model.requests).toHaveLength(4);
  expect([0, 1].map((at) => lastWords(at).includes('reply is not saved'))).toEqual([false, true]);
});

test('a build that never passes is FAILED build_failed', async () => {
  play();
  expect(await app.heal(double)).toMatchObject({
    verdict: 'FAILED',
    reason: 'build_failed',
    phases: [{ phase: 'build', ok: false }],
  });
});

test('of a hidden fixture the agent learns only that one failed', async () => {
  play(
    write('export function double(n) { console.log(n); if (n > 99) throw new Error(n); return 2 * n }'),
    'Done.',
  );
  const receipt = await app.heal({ ...brokenDouble, attempts: 2 });
  expect(receipt.reason).toBe('attempts_exhausted');
  expect(lastWords(2)).toContain('fails 1 hidden fixture');
  expect(JSON.stringify([receipt, model.requests])).not.toMatch(/\b48151\b/);
});

test('a repair that counts its calls is not accepted', async () => {
  play(write('export const double = () => [6, 20][(globalThis.n = (globalThis.n ?? -1) + 1)]'));
  expect(await app.heal({ ...brokenDouble, fixtures: double.fixtures.slice(0, 2) })).toMatchObject({
    verdict: 'FAILED',
    reason: 'overfit',
  });
});

test('an agent may give up', async () => {
  play({ name: 'give_up', args: { reason: 'Too hard.' } });
  expect(await app.heal(brokenDouble)).toMatchObject({
    reason: 'gave_up',
    message: expect.stringContaining('Too hard.'),
  });
});

test('a function that the agent calls runs in an isolate', async () => {
  play(write('export const double = (n) => [n, typeof process]'), {
    name: 'call',
    args: { name: 'double', args: [4] },
  });
  await app.heal({ ...brokenDouble, attempts: 1 });
  expect(lastWords(2)).toContain('[4, \\"undefined\\"]');
});

test.each([
  ['export function double() { for (;;); }', 'step budget'],
  ['export function double(n) { return double(n) + 1 }', 'call stack'],
  ['export function double() { const all = []; for (;;) all.push(new Array(1e6).fill(1)) }', 'memory'],
  ['export function double( {', 'SyntaxError'],
])('%s is a failed check with its cause, and /health answers meanwhile', async (source, cause) => {
  play(write(source));
  let ended = false;
  const run = app.heal({ ...brokenDouble, attempts: 1 }).finally(() => (ended = true));
  while (!ended) expect(await (await fetch(`${app.url}/health`)).json()).toEqual({ ok: true });
  expect(await run).toMatchObject({ verdict: 'FAILED', message: expect.stringContaining(cause) });
});

test('a model that never stops talking is FAILED budget, for its tokens', async () => {
  script = () => (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const timer = setInterval(() => response.write(sse(chunk({ content: 'so ' })).repeat(50)), 5);
    response.on('close', () => clearInterval(timer));
  };
  expect(await app.heal({ ...brokenDouble, attempts: 1 })).toMatchObject({
    verdict: 'FAILED',
    reason: 'budget',
    message: expect.stringContaining('MOLT_MAX_OUTPUT_TOKENS'),
  });
});

test("a slow model's time is not on the agent's clock, here with the whole edit format", async () => {
  script = () => async (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const until = Date.now() + 1.2 * TURN_MS; Date.now() < until; await sleep(100))
      response.write(sse(chunk({ content: 'so ' })));
    response.end(sse(chunk({ content: `\n\`\`\`ts\n${DOUBLE}\`\`\`` }, 'stop'), '[DONE]'));
  };
  const receipt = await app.heal({ ...brokenDouble, attempts: 1 }, { editFormat: 'whole' });
  expect(receipt).toMatchObject({ verdict: 'HEALED', attempts: [{ end: 'finished' }] });
  expect(receipt.transcript[0]).toMatchObject({ text: expect.stringContaining(receipt.sources.faulted!) });
});

/** Starts a run whose model never answers, and resolves once the runner is waiting for it. */
async function stuckRun() {
  const asked = Promise.withResolvers<undefined>();
  script = () => (asked.resolve(undefined), new Promise(() => {}));
  const id = await app.start(brokenDouble);
  await asked.promise;
  return id;
}

test('while a run is under way a spare waits, started from the snapshot and confined to a folder of its own', async () => {
  const id = await stuckRun();
  await expect.poll(() => runnersOf(app.child.pid)).toHaveLength(2);
  const commands = runnersOf(app.child.pid).map(({ command }) => command);
  for (const command of commands) expect(command).toMatch(/ --permission .* --snapshot-blob /);
  expect(new Set(commands.map((command) => /--allow-fs-write=\S+/.exec(command)![0])).size).toBe(2);
  await app.json('POST', `/api/runs/${id}/cancel`);
});

test('a lost runner is ERROR, with what to do next', async () => {
  const id = await stuckRun();
  expect((await app.api('GET', `/receipts/${id}.json`)).status).toBe(404);
  for (const { pid } of runnersOf(app.child.pid)) process.kill(pid, 'SIGKILL');
  expect((await app.follow(id)).receipt).toMatchObject({
    verdict: 'ERROR',
    reason: 'runner_lost',
    message: expect.stringContaining('run it again'),
  });
});

test('a cancelled run is ERROR, and its runner is destroyed', async () => {
  const id = await stuckRun();
  const runners = runnersOf(app.child.pid);
  await app.json('POST', `/api/runs/${id}/cancel`);
  expect(await app.json('GET', `/receipts/${id}.json`)).toMatchObject({
    verdict: 'ERROR',
    reason: 'cancelled',
  });
  expect(runners.some(({ pid }) => !isAlive(pid))).toBe(true);
  expect(runnersOf(app.child.pid).length).toBeLessThanOrEqual(1);
});

test('after kill -9 no process is left, and the run goes on from its last step with its usage', async () => {
  const asked = Promise.withResolvers<undefined>();
  const turns: Turn[] = [write(DOUBLE), 'Built.'];
  script = () => turns.shift() ?? (asked.resolve(undefined), new Promise(() => {}));
  const id = await app.start(double);
  await asked.promise;

  const children = childrenOf(app.child.pid);
  await app.stop('SIGKILL');
  await expect.poll(() => children.filter(({ pid }) => isAlive(pid)), { timeout: 20_000 }).toEqual([]);
  play(write(DOUBLE), 'Repaired.');
  app = await serve(model.env, { cwd: app.cwd });

  const { receipt } = await app.follow(id);
  expect(receipt.verdict).toBe('HEALED');
  expect(receipt.checks.map(({ phase }) => phase)).toEqual(['build', 'detect', 'heal', 'accept']);
  expect(receipt.usage.inputTokens).toBeGreaterThanOrEqual(400);
});

test('an unreachable model is ERROR, naming the setting', async () => {
  await model.close();
  expect(await app.heal(double)).toMatchObject({
    verdict: 'ERROR',
    reason: 'model_unavailable',
    message: expect.stringContaining('OPENAI_BASE_URL'),
  });
});
