import type { ServerResponse } from 'node:http';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { post } from '../code/support.ts';
import { git } from '../tasks/git.ts';
import { startGitHub } from '../tasks/github/stand-in.ts';
import { endingOf, FIX, PROJECT, runTask, saidIn, taskFor } from '../tasks/tasks.ts';
import { listen } from '../support/listen.ts';
import { startModelServer, type Turn } from '../support/model-server.ts';
import { ADMIN_TOKEN, serve, type Molt } from '../support/molt.ts';
import { busyRunnersOf } from '../support/processes.ts';
import { brokenDouble, DOUBLE, double, write } from '../support/scenarios.ts';
import { startCloudflare } from './cloudflare.ts';

// What both platforms promise, at the two seams where they differ.

const SLOWLY = { timeout: 30_000 };
const stall: Turn = () => {};
const HELLO = JSON.stringify({
  model: 'scripted',
  stream: true,
  messages: [{ role: 'user', content: 'Hello' }],
});
const askModel = (proxy: string) =>
  `curl -s "${proxy}/chat/completions" -H "authorization: Bearer $OPENAI_API_KEY" -d '${HELLO}'`;
let turns: Turn[] = [];
const model = await startModelServer(() => turns.shift() ?? 'Done.');
const github = await startGitHub();
const unlisted = await listen((_, response) => response.end('the unlisted host answered'));
const listed = await listen(({ url }, response) =>
  url === '/away'
    ? response.writeHead(302, { location: unlisted.url }).end()
    : response.end('the listed host answered'),
);
const settings = { ...model.env, ...github.env, MOLT_SANDBOX_HOSTS: listed.host, MOLT_CHECKS_POLL_MS: '100' };
afterAll(() => Promise.all([model.close(), github.close(), listed.close(), unlisted.close()]));

/** Each gives the app, and the process ids of its runners. */
const PLATFORMS: Record<string, () => Promise<{ app: Molt; runners(): number[] }>> = {
  async 'a local server'() {
    const app = await serve(settings);
    return { app, runners: () => busyRunnersOf(app.child.pid).map(({ pid }) => pid) };
  },
  async Cloudflare() {
    const app = await startCloudflare(model.url, { ...settings, MOLT_ADMIN_TOKEN: ADMIN_TOKEN });
    expect(await app.deploy()).toMatchObject({ code: 0 });
    return { app: app as unknown as Molt, runners: () => app.engine.running().map(({ pid }) => pid) };
  },
};

describe.each(Object.entries(PLATFORMS))('%s', (_, start) => {
  let app: Molt;
  let runners: () => number[];
  beforeAll(async () => void ({ app, runners } = await start()), 180_000);
  afterAll(() => app.stop());
  afterEach(() => void (turns = []));

  /** Starts a run, and waits until its agent is waiting for the model. */
  async function stalled(turn = stall) {
    turns = [turn];
    const id = await app.start(brokenDouble);
    await expect.poll(() => turns, SLOWLY).toEqual([]);
    const pids = runners();
    expect(pids).toHaveLength(1);
    return { id, pid: pids[0]! };
  }

  describe('runners', () => {
    test('an agent builds and heals through the proxy, which counts its tokens', async () => {
      turns = [write(DOUBLE), 'Built.', write(DOUBLE), 'Healed.'];
      expect(await app.heal(double)).toMatchObject({
        verdict: 'HEALED',
        sources: { healed: DOUBLE },
        usage: { inputTokens: 400, outputTokens: 80 },
      });
    });

    test('a runner is gone by the time of the verdict', async () => {
      const asked = Promise.withResolvers<ServerResponse>();
      const { id, pid } = await stalled(asked.resolve);
      (await asked.promise).writeHead(401).end();
      expect((await app.follow(id)).receipt.reason).toBe('model_unavailable');
      expect(runners()).not.toContain(pid);
    });

    test('cancelling destroys a runner, even one that is frozen', async () => {
      const { id, pid } = await stalled();
      process.kill(pid, 'SIGSTOP');
      await app.api('POST', `/api/runs/${id}/cancel`);
      expect((await app.follow(id)).receipt.reason).toBe('cancelled');
      expect(runners()).not.toContain(pid);
    });

    test('a runner that dies is ERROR runner_lost', async () => {
      const { id, pid } = await stalled();
      process.kill(pid, 'SIGKILL');
      expect((await app.follow(id)).receipt).toMatchObject({ verdict: 'ERROR', reason: 'runner_lost' });
    });

    test('a task is published; only listed hosts answer, and only the agent reaches the model', async () => {
      const repo = github.create(PROJECT);
      const get = (url: string) => `curl -sL --noproxy '' ${url}; echo`;
      const tries = [
        get(listed.url),
        get(unlisted.url),
        get(`${listed.url}/away`),
        get(github.url),
        askModel('$(cat proxy.txt)'),
      ];
      turns = ['the model answered'];
      const receipt = await runTask(
        app,
        repo.name,
        [FIX, 'echo $OPENAI_BASE_URL > proxy.txt', ...tries, 'env'].join('; '),
        { verify: [...tries, 'sh check.sh'].join('; ') },
      );

      expect(endingOf(receipt)).toMatch(/^PUBLISHED/);
      expect(git(repo.path, 'show', 'moltenhub-fix-the-answer:answer.txt')).toBe('42');
      const heard = (text: string) => text.match(/the [\w ]+ answered|may not reach/g);
      const hosts = ['the listed host answered', ...Array(3).fill('may not reach')];
      expect(heard(saidIn(receipt))).toEqual([...hosts, 'the model answered']);
      expect(heard(receipt.commands.at(-1)!.output)).toEqual([...hosts, 'may not reach']);
      expect(saidIn(receipt)).not.toMatch(/RUNNER_SECRET|GITHUB_TOKEN|MOLT_ADMIN_TOKEN|MOLT_SIGNING_KEY/);
    });

    test('cancelling a task destroys all of its runners', async () => {
      const before = runners();
      turns = [stall];
      const { id } = await app.json(
        'POST',
        '/api/tasks',
        taskFor(github.create(PROJECT).name, askModel('$OPENAI_BASE_URL')),
      );
      await expect.poll(() => turns, SLOWLY).toEqual([]);
      expect(runners()).toHaveLength(before.length + 2);
      await app.api('POST', `/api/runs/${id}/cancel`);
      expect((await app.follow(id)).receipt.reason).toBe('cancelled');
      expect(runners()).toEqual(before);
    });
  });

  describe('the sandbox', () => {
    const run = (body: string, fields = {}) => post(app, '/run', { body, ...fields });

    test('the baseline heals a bundled scenario', async () => {
      expect(await app.heal('wordcount', { agent: 'baseline', seed: 1 })).toMatchObject({
        verdict: 'HEALED',
      });
    });

    test.each([
      ['never ends', 'export const double = () => { while (true); };'],
      ['waits for ever', 'export const double = () => new Promise(() => {});'],
      ['does not compile', 'export const double = () => /(/;'],
      [
        'throws what an outage would',
        'export const double = () => { Array.prototype.push = () => { throw new Error("internal error"); }; };',
      ],
    ])('a repair that %s is FAILED', async (_, source) => {
      turns = [write(source)];
      expect(await app.heal({ ...brokenDouble, attempts: 1 })).toMatchObject({
        reason: 'attempts_exhausted',
      });
    });

    test('steps pass on their output, and nothing else', async () => {
      const steps = ['globalThis.left = 1; return 20', 'return [input + 1, typeof left]'];
      expect(await post(app, '/run/chain', { steps: steps.map((body) => ({ body })) })).toMatchObject({
        ok: true,
        result: [21, 'undefined'],
      });
    });

    test('a step has the stores that it is granted, and no others', async () => {
      await app.json('POST', '/seed');
      const body = 'return [(await kv.list()).length > 0, await d1.query("SELECT 42 AS answer")]';
      expect(await run(body, { capabilities: ['kvRead', 'd1Read'] })).toMatchObject({
        result: [true, { results: [{ answer: 42 }] }],
      });
      expect(await run(body)).toMatchObject({ ok: false, reason: 'capability_denied' });
    });

    test('a step has no network, and its time is limited', async () => {
      expect(await run(`await fetch('${listed.url}')`)).toMatchObject({ reason: 'sandbox_violation' });
      expect(await run('while (true);', { timeoutMs: 100 })).toMatchObject({ reason: 'timeout' });
    });

    test('a step may spawn more children than can run at once', async () => {
      const body = 'return Promise.all([1, 2, 3, 4, 5, 6].map((n) => spawn(`return ${n} * 2`)))';
      expect(await run(body, { capabilities: ['spawn'] })).toMatchObject({ result: [2, 4, 6, 8, 10, 12] });
    });
  });
});
