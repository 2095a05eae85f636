import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { listen } from '../support/listen.ts';
import { serve, tempFolder, type Molt } from '../support/molt.ts';
import { bareRepo } from './git.ts';
import type { Json } from './github/schema.ts';
import { GITHUB_TOKEN, startGitHub, type GitHub } from './github/stand-in.ts';
import { FIX, PROJECT, taskFor } from './tasks.ts';

const [BIND_TOKEN, AGENT_TOKEN] = ['made-up-bind-token', 'made-up-agent-token'];
const CALLER = 'https://hub.invalid/agents/caller';

const calls: { route: string; body: Json }[] = [];
const inbox: object[] = [];
let refusePublish = false;
let deliveries = 0;
let github: GitHub;
let hub: Awaited<ReturnType<typeof listen>>;
let app: Molt;

const bodiesOf = (route: string): Json[] =>
  calls.filter((call) => call.route.endsWith(route)).map(({ body }) => body);
const until = <T>(look: () => T) => vi.waitUntil(look, { timeout: 90_000 });
const resultFor = (id: string): Promise<Json> =>
  until(() =>
    bodiesOf('/publish').find(({ message }) => message.type === 'skill_result' && message.request_id === id),
  );

/** Resolves to how the delivery was settled. */
async function deliver(envelope: object): Promise<string> {
  const delivery_id = `delivery-${++deliveries}`;
  inbox.push({ delivery: { delivery_id }, from_agent_uri: CALLER, envelope });
  return (await until(() => calls.find(({ body }) => body?.delivery_id === delivery_id))).route
    .split('/')
    .at(-1)!;
}
const ask = (request_id: string, config: object) =>
  deliver({ type: 'skill_request', skill_name: 'code_for_me', request_id, config });

beforeAll(async () => {
  github = await startGitHub();
  hub = await listen(async (request, response) => {
    const route = new URL(request.url!, hub.url).pathname;
    const body = JSON.parse((await text(request)) || 'null');
    const answer = (status: number, result?: object) =>
      void response.writeHead(status).end(result && JSON.stringify({ ok: true, result }));
    if (route === '/v1/agents/bind') {
      const fresh = body.bind_token === BIND_TOKEN && bodiesOf('/bind').length === 0;
      calls.push({ route, body });
      return fresh ? answer(201, { agent_token: AGENT_TOKEN }) : answer(401);
    }
    if (request.headers.authorization !== `Bearer ${AGENT_TOKEN}`) return answer(401);
    if (route.endsWith('/publish') && refusePublish) return answer(500);
    if (route.endsWith('/pull'))
      return inbox.length > 0 ? answer(200, inbox.shift()) : sleep(100).then(() => answer(204));
    calls.push({ route, body });
    answer(200, { agent: { metadata: { emoji: '🦀' } } });
  });

  // As MoltenHub Code would have left it.
  const cwd = tempFolder();
  mkdirSync(join(cwd, '.moltenhub'));
  const config = {
    github_token: GITHUB_TOKEN,
    agent_harness: 'command',
    agent_command: FIX,
    base_url: `${hub.url}/v1`,
    bind_token: BIND_TOKEN,
    session_key: 'desk',
  };
  writeFileSync(join(cwd, '.moltenhub', 'config.json'), JSON.stringify(config));
  app = await serve({ GITHUB_SERVER_URL: github.url, MOLT_CHECKS_POLL_MS: '50' }, { cwd });
});
afterAll(() => Promise.all([app.stop(), github.close(), hub.close()]));
vi.setConfig({ testTimeout: 120_000 });

test('the server binds, keeps the metadata that it had, and goes online', async () => {
  await until(() => bodiesOf('/status').length);
  expect(bodiesOf('/status')).toEqual([{ status: 'online' }]);
  expect(bodiesOf('/metadata')[0].metadata).toMatchObject({
    emoji: '🦀',
    harness: 'command',
    skills: [{ name: 'code_for_me' }, {}],
  });
});

test('a task is stored before its delivery is acknowledged, and runs once however often it comes', async () => {
  const repo = github.create(PROJECT);
  const config = { repourl: repo.name, prompt: 'Fix the answer' };
  expect(await ask('one', config)).toBe('ack');
  expect((await app.json('GET', '/api/runs')).runs).toHaveLength(1);
  expect([await ask('one', config), await ask('twin', config)]).toEqual(['ack', 'ack']);

  const prUrl = `${github.url}/${repo.name}/pull/1`;
  expect(await resultFor('one')).toMatchObject({
    to_agent_uri: CALLER,
    message: { status: 'completed', ok: true, result: { exitCode: 0, prUrl, changedRepos: 1 } },
  });
  expect((await resultFor('twin')).message.status).toBe('duplicate');
  expect((await app.json('GET', '/api/runs')).runs).toHaveLength(1);
});

test("a bad request is answered with its cause, and stays the hub's while that cannot be said", async () => {
  const local = taskFor(bareRepo(PROJECT), FIX);
  expect([await ask('local', local), await deliver({ type: 'chat' })]).toEqual(['ack', 'ack']);
  expect((await resultFor('local')).message).toMatchObject({
    failed: true,
    error: expect.stringContaining('only an admin'),
  });
  refusePublish = true;
  expect(await ask('unsaid', { libraryTaskName: 'tidy' })).toBe('nack');
  refusePublish = false;
});

test('a failure is answered, takes the session offline, and is run once more', async () => {
  await ask('crash', taskFor(github.create(PROJECT).name, 'exit 3'));
  expect((await resultFor('crash')).message).toMatchObject({
    status: 'error',
    'Error details': expect.stringContaining('exited with 3'),
    result: { exitCode: 50 },
  });
  expect((await resultFor('crash-rerun')).message.status).toBe('error');
  expect(bodiesOf('/offline')).toContainEqual({ session_key: 'desk', reason: 'task_execution_failure' });
});

test('its sender can cancel a task', async () => {
  await ask('slow', taskFor(github.create(PROJECT).name, 'sleep 600'));
  await deliver({ method: 'tasks/cancel', params: { id: 'slow' } });
  expect((await resultFor('slow')).message.status).toBe('stopped');
});

test('the server goes offline as it stops, and needs no second bind when it is back', async () => {
  await app.stop();
  expect(bodiesOf('/offline').at(-1)).toEqual({ session_key: 'desk', reason: 'harness_shutdown' });
  app = await serve({ GITHUB_SERVER_URL: github.url }, app);
  await until(() => bodiesOf('/status').at(-1).status === 'online');
  expect(bodiesOf('/bind')).toHaveLength(1);
});

test('an admin can connect a running server, and is told when the hub refuses the token', async () => {
  await app.stop();
  app = await serve({ MOLTEN_HUB_URL: `${hub.url}/v1` });
  const stateOf = async () => (await app.json('GET', '/api/admin/repositories')).hub.state;
  for (const [change, state] of [
    [{ hubToken: AGENT_TOKEN }, 'online'],
    [{ hubConnected: false }, 'offline'],
    [{ hubToken: 'made-up-wrong-token' }, 'refused'],
  ] as const) {
    await app.json('PATCH', '/api/admin/repositories', change);
    await expect.poll(stateOf, { timeout: 30_000 }).toBe(state);
  }
});
