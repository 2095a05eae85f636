import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import NodeSocket from 'ws';
import { AgentSession } from '#agents/session.ts';
import { readSettings } from '#core/settings/settings.ts';
import { RunnerProcesses } from '#local/runners/processes.ts';
import type { Runners } from '#runs/run.ts';
import { Runner } from '#runs/runner.ts';
import { openDatabase } from '../support/history.ts';
import { startModelServer } from '../support/model-server.ts';
import { serve, tempFolder } from '../support/molt.ts';
import { childrenOf, runnersOf } from '../support/processes.ts';
import { brokenDouble } from '../support/scenarios.ts';

const WAIT = { timeout: 40_000 };

/** A server whose one place is held by a run that waits for its model. */
async function occupied() {
  const model = await startModelServer(() => new Promise(() => {}));
  const env = { ...model.env, MOLT_CONCURRENCY: '1' };
  let app = await serve(env);
  onTestFinished(async () => void (await Promise.all([app.stop(), model.close()])));
  const id = await app.start(brokenDouble);
  await expect.poll(() => model.requests.length, WAIT).toBe(1);
  async function restart(signal: NodeJS.Signals, whileDown = async () => {}) {
    await app.stop(signal);
    await whileDown();
    return (app = await serve(env, app));
  }
  return { app, id, restart };
}

test('a run that is cancelled before it has resumed stays cancelled, and frees its place', async () => {
  const { id, restart } = await occupied();
  const app = await restart('SIGKILL');
  await app.json('POST', `/api/runs/${id}/cancel`);
  expect(await app.json('GET', `/api/runs/${id}`)).toMatchObject({ status: 'ended', reason: 'cancelled' });
  expect(await app.heal(brokenDouble, { agent: 'baseline' })).toMatchObject({ verdict: 'HEALED' });
});

test('a run that a crash kept off the list is listed when its suite starts it again', async () => {
  const { app: before, restart } = await occupied();
  const suite = await before.json('POST', '/api/suites', { scenarios: [brokenDouble] });
  const listed = async (app: typeof before) => (await app.json('GET', `/api/runs?suite=${suite.id}`)).runs;
  await expect.poll(() => listed(before), WAIT).toHaveLength(1);
  const [{ id }] = await listed(before);

  const app = await restart('SIGTERM', async () => {
    const db = openDatabase(before.cwd);
    db.prepare('DELETE FROM runs WHERE id = ?').run(id);
    db.close();
    // Past a heartbeat, so that the run's own alarm and its suite's go off together.
    await sleep(2_500);
  });
  await expect.poll(() => listed(app), WAIT).toMatchObject([{ id, status: 'queued' }]);
});

test("runs go on when the system removes the runners' snapshot, which is then made again", async () => {
  const app = await serve();
  onTestFinished(() => app.stop());
  const snapshotInUse = async () => {
    expect(await app.heal(brokenDouble)).toMatchObject({ verdict: 'HEALED' });
    const commands = runnersOf(app.child.pid).map(({ command }) => command);
    return /--snapshot-blob (\S+)/.exec(commands.join('\n'))?.[1];
  };
  const snapshot = await vi.waitUntil(snapshotInUse, WAIT);
  rmSync(snapshot);
  const receipts = await Promise.all([1, 2, 3].map(() => app.heal(brokenDouble)));
  expect(receipts.map(({ verdict }) => verdict)).toEqual(['HEALED', 'HEALED', 'HEALED']);
  await expect.poll(() => existsSync(snapshot), WAIT).toBe(true);
  expect(await vi.waitUntil(snapshotInUse, WAIT)).toBe(snapshot);
});

test("a run does not suffer when the system has removed the spare runner's folder", async () => {
  const app = await serve();
  onTestFinished(() => app.stop());
  const [spare] = runnersOf(app.child.pid);
  rmSync(/--allow-fs-write=(\S+)/.exec(spare!.command)![1]!, { recursive: true });
  expect(await app.heal(brokenDouble)).toMatchObject({ verdict: 'HEALED' });
  expect(runnersOf(app.child.pid)).not.toContainEqual(spare);
});

test('a spare runner that cannot start is logged, and the next run gets a runner all the same', async () => {
  const folder = join(tempFolder(), 'runners');
  mkdirSync(folder);
  const processes = new RunnerProcesses(folder, true);
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => (logged.mockRestore(), processes.close()));
  // The next spare is due a moment after this, and finds no folder to start in.
  const first = processes.lease();
  rmSync(folder, { recursive: true });
  await Promise.allSettled([first]);
  await expect.poll(() => logged.mock.calls.join(), WAIT).toContain('A spare runner did not start');

  mkdirSync(folder);
  const { url } = await processes.lease();
  expect((await fetch(`${url}health`)).status).toBe(200);
});

test('a cancel that arrives while an interrupted run is cleaned up is not lost', async () => {
  const app = await serve({ MOLT_CONCURRENCY: '1' });
  onTestFinished(() => app.stop());
  await app.heal(brokenDouble);
  // Cleaning up waits for the runner, which this holds still.
  const spare = await vi.waitUntil(async () => (await sleep(500), runnersOf(app.child.pid)[0]), WAIT);
  process.kill(spare.pid, 'SIGSTOP');
  // With no folder for their sockets no guest process can start, which interrupts the run.
  const guests = () => childrenOf(app.child.pid).filter(({ command }) => command.includes('guest.capnp'));
  const sockets = dirname(/http=unix:(\S+)/.exec(guests()[0]!.command)![1]!);
  rmSync(sockets, { recursive: true });
  for (const { pid } of guests()) process.kill(pid, 'SIGKILL');

  const id = await app.start(brokenDouble);
  await sleep(1_500);
  const cancelling = app.json('POST', `/api/runs/${id}/cancel`);
  await sleep(500);
  mkdirSync(sockets);
  process.kill(spare.pid, 'SIGCONT');
  await cancelling;

  expect(await app.json('GET', `/api/runs/${id}`)).toMatchObject({ status: 'ended', reason: 'cancelled' });
  expect(runnersOf(app.child.pid)).not.toContainEqual(spare);
  expect(await app.heal(brokenDouble)).toMatchObject({ verdict: 'HEALED' });
});

test('a runner that freezes while it starts is ended, so that its run does not wait for ever', async () => {
  const processes = new RunnerProcesses(tempFolder(), false);
  onTestFinished(() => processes.close());
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  process.kill(runnersOf(process.pid)[0]!.pid, 'SIGSTOP');
  const lease = processes.lease();
  vi.runOnlyPendingTimers();
  vi.useRealTimers();
  await expect(lease).rejects.toThrow('The runner did not start in time');
  await expect.poll(() => runnersOf(process.pid), WAIT).toEqual([]);
});

test('a runner that cannot be greeted is ended', async () => {
  const processes = new RunnerProcesses(tempFolder(), false);
  onTestFinished(() => processes.close());
  const runners: Runners = {
    sandboxSupport: async () => ({ problem: null, registries: [] }),
    async start() {
      const { id, url, secret } = await processes.lease();
      const socket = new NodeSocket(url, { headers: { authorization: `Bearer ${secret}` } });
      await once(socket, 'open');
      expect(runnersOf(process.pid)).toHaveLength(1);
      return { socket: socket as unknown as WebSocket, proxyUrl: '', destroy: () => processes.destroy(id) };
    },
  };
  const cleanUps: (() => Promise<void>)[] = [];
  const run = {
    runners,
    settings: readSettings({}),
    spec: { agent: 'pi', model: {} },
    proxyToken: () => Promise.reject(new Error('No token.')),
    onEnd: (cleanUp: () => Promise<void>) => cleanUps.push(cleanUp),
  };
  await expect(AgentSession.begin(run, new Runner(run), { type: 'function' })).rejects.toThrow('No token.');
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
  expect(runnersOf(process.pid)).toEqual([]);
});
