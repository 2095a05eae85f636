import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import type { RunEvent } from '#core/receipt/events.ts';
import { seededRandom } from '#core/random.ts';
import type { RunSummary } from '#core/api/runs.ts';
import { DataFolder } from '#local/data/folder.ts';
import { startServer } from '#local/server.ts';
import { followRun, startHeal } from '#client/runs.ts';
import { request } from '#client/http.ts';
import { chunk, sse, startModelServer, type ModelRequest } from '../support/model-server.ts';
import { ADMIN_TOKEN, serve, tempFolder } from '../support/molt.ts';
import { childrenOf, isAlive, runnersOf } from '../support/processes.ts';
import { brokenDouble, DOUBLE, double, write } from '../support/scenarios.ts';

const competent = ({ body }: ModelRequest) =>
  body.messages.at(-1)!.role === 'tool' ? 'Done.' : write(DOUBLE);
const patiently = { timeout: 240_000, interval: 100 };

test(
  'through kill -9 of the server, of workerd and of runners, each of 50 runs reaches one verdict',
  { timeout: 400_000 },
  async () => {
    const random = seededRandom(8);
    const model = await startModelServer(competent);
    const TMPDIR = tempFolder();
    const env = { ...model.env, TMPDIR, MOLT_CONCURRENCY: '3' };
    let app = await serve(env);
    onTestFinished(() => Promise.all([app.stop(), model.close()]).then(() => {}));
    const ids: string[] = [];
    for (let n = 0; n < 50; n++) ids.push(await app.start(n % 2 ? double : brokenDouble));

    const seen = new Set<number>();
    const children = () => childrenOf(app.child.pid).map((child) => (seen.add(child.pid), child));
    const ended = async (): Promise<RunSummary[]> =>
      (await app.json('GET', '/api/runs')).runs.filter(({ status }: RunSummary) => status === 'ended');
    const kills = {
      async server() {
        children();
        await app.stop('SIGKILL');
        app = await serve(env, app);
      },
      workerd: () =>
        children()
          .filter(({ command }) => /workerd serve .*--binary/.test(command))
          .map(({ pid }) => process.kill(pid, 'SIGKILL')),
      runner: () =>
        runnersOf(app.child.pid)
          .slice(0, 1)
          .map(({ pid }) => spawnSync('kill', ['-9', String(pid)])),
    };
    let progress = (await ended()).length;
    for (const kill of [...Object.values(kills), ...Object.values(kills)]) {
      progress = Math.min(50, progress + 1 + Math.floor(random() * 6));
      await expect.poll(async () => (await ended()).length, patiently).toBeGreaterThanOrEqual(progress);
      await sleep(random() * 300);
      if (kill === kills.workerd) expect(kill()).toHaveLength(1);
      else await kill();
    }
    await expect.poll(async () => (await ended()).length, patiently).toBe(50);

    const reasons = [];
    for (const id of ids) {
      const { events, receipt } = await app.follow(id);
      expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
      expect(events.at(-1)).toMatchObject({ type: 'verdict', verdict: receipt.verdict });
      if (!receipt.reason)
        expect(receipt.phases.map(({ phase }) => phase)).toEqual([
          'build',
          'fault',
          'detect',
          'heal',
          'accept',
        ]);
      reasons.push(receipt.reason);
    }
    // Only the two runs whose runners were killed may be lost, and none is blamed on the agent.
    expect(reasons.filter((reason) => reason !== null && reason !== 'runner_lost')).toEqual([]);
    expect(reasons.filter(Boolean).length).toBeLessThanOrEqual(2);
    await expect.poll(() => runnersOf(app.child.pid).length, patiently).toBeLessThanOrEqual(1);

    children();
    await app.stop('SIGINT');
    await expect.poll(() => [...seen].filter(isAlive), { timeout: 20_000 }).toEqual([]);
    await expect.poll(() => readdirSync(TMPDIR), { timeout: 20_000 }).toEqual([]);
  },
);

test('a run that keeps being interrupted ends as ERROR', { timeout: 120_000 }, async () => {
  const model = await startModelServer(() => new Promise(() => {}));
  let app = await serve(model.env);
  onTestFinished(() => Promise.all([app.stop(), model.close()]).then(() => {}));
  const id = await app.start(brokenDouble);
  for (let starts = 1; starts <= 4; starts++) {
    await expect.poll(() => model.requests.length, patiently).toBe(starts);
    await app.stop('SIGKILL');
    app = await serve(model.env, app);
  }
  expect((await app.follow(id)).receipt).toMatchObject({
    verdict: 'ERROR',
    message: expect.stringContaining('interrupted 4 times'),
  });
});

test('a model that stalls is ERROR, and a viewer that stops reading holds nobody up and misses nothing', async () => {
  const model = await startModelServer(() => (response) => {
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .write(sse(chunk({ content: 'so '.repeat(5_000) })));
  });
  const app = await serve({ ...model.env, MOLT_MODEL_WAIT_MS: '1500' });
  onTestFinished(() => Promise.all([app.stop(), model.close()]).then(() => {}));
  const id = await app.start(brokenDouble);
  const slow = new WebSocket(`${app.url.replace('http', 'ws')}/ws/loop?run=${id}`, {
    headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
  });
  const received: RunEvent[] = [];
  slow.on('open', () => slow.pause()).on('message', (data) => received.push(JSON.parse(String(data))));

  const { events, receipt } = await app.follow(id);
  expect(receipt).toMatchObject({
    verdict: 'ERROR',
    reason: 'model_unavailable',
    message: expect.stringContaining('MOLT_MODEL_WAIT_MS'),
  });
  slow.resume();
  await once(slow, 'close');
  expect(received).toEqual(events);
});

test('while D1 refuses writes no run is accepted, and one that was keeps its verdict until it can be stored', async () => {
  const server = (await startServer(new DataFolder(join(tempFolder(), 'data')), {
    host: '127.0.0.1',
    port: 0,
    // One place, so that a refused run which kept its own would hold up the next for ever.
    environment: { MOLT_CONCURRENCY: '1' },
    temporary: true,
  }))!;
  onTestFinished(() => server.stop());
  const connection = { baseUrl: server.card.url, token: server.card.token };
  const db = await server.app.getD1Database('DB');
  const refuse = (table: string) =>
    db
      .prepare(`CREATE TRIGGER outage BEFORE INSERT ON ${table} BEGIN SELECT raise(ABORT, 'disk full'); END`)
      .run();
  const mend = () => db.prepare('DROP TRIGGER outage').run();

  await refuse('runs');
  await expect(startHeal(connection, { scenario: brokenDouble })).rejects.toMatchObject({ status: 500 });
  await mend();
  await refuse('run_documents');
  const id = await startHeal(connection, { scenario: brokenDouble });
  const accepted = Promise.withResolvers<undefined>();
  const following = followRun(connection, id, (event) => {
    if (event.type === 'phase' && event.phase === 'accept' && event.status === 'passed')
      accepted.resolve(undefined);
  });
  await accepted.promise;
  expect(await Promise.race([following, sleep(2_500, 'still waiting')])).toBe('still waiting');
  await mend();
  expect(await following).toMatchObject({ verdict: 'HEALED' });
  expect(await request(connection, 'GET', '/api/runs')).toMatchObject({ runs: [{ id, verdict: 'HEALED' }] });
});
