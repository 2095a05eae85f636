import { existsSync, globSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { CLOUDFLARE_BINDINGS } from '#core/platform/bindings.ts';
import { built, ROOT } from '#local/paths.ts';
import { askRegistries } from '#local/runners/registries.ts';
import { post } from '../code/support.ts';
import { endingOf, FIX, runTask } from '../tasks/tasks.ts';
import { startModelServer, type Turn } from '../support/model-server.ts';
import { ADMIN_TOKEN, tempFolder, type Molt } from '../support/molt.ts';
import { spendLink } from '../support/people.ts';
import { brokenDouble, DOUBLE, write } from '../support/scenarios.ts';
import { API_TOKEN } from './account.ts';
import { startCloudflare } from './cloudflare.ts';

const SLOWLY = { timeout: 30_000 };
const NO_INSTANCE =
  'There is no container instance that can be provided to this Durable Object, try again later';
const TOO_MANY = 'Dynamic worker concurrency limit exceeded: each request may have up to 4';

let turns: Turn[] = [];
const ai = await startModelServer(() => turns.shift() ?? 'Done.');
const cloudflare = await startCloudflare(ai.url, {
  MOLT_ADMIN_TOKEN: ADMIN_TOKEN,
  MOLT_CONCURRENCY: '5',
  MOLT_SANDBOX_HOSTS: 'added.example',
});
const { account, engine, cwd } = cloudflare;
const app = cloudflare as unknown as Molt;
writeFileSync(join(cwd, '.env'), 'GITHUB_TOKEN=made-up-local-token');
const first = await cloudflare.deploy({ ANTHROPIC_API_KEY: 'made-up-ambient-key', CI: 'true' });
afterAll(() => Promise.all([cloudflare.stop(), ai.close()]));

const secretsOf = ({ metadata }: (typeof account.uploads)[number]): Record<string, string> =>
  Object.fromEntries(
    metadata.bindings.flatMap(({ name, text }: Record<string, string>) => (text ? [[name, text]] : [])),
  );

describe('npm run deploy', () => {
  test('uploads the built Worker with every binding, its assets and its migrations', () => {
    expect(first).toMatchObject({ code: 0, stderr: '' });
    expect(account.unknown).toEqual([]);
    const { metadata, files } = account.uploads[0]!;
    expect(Object.keys(files)).toEqual([metadata.main_module]);
    expect(files['worker.js'] === readFileSync(built('worker', 'worker.js'), 'utf8')).toBe(true);
    const bound = metadata.bindings.filter(({ type }: { type: string }) => type !== 'secret_text');
    expect(bound.map(({ name }: { name: string }) => name)).toEqual(Object.keys(CLOUDFLARE_BINDINGS));
    expect(metadata).toMatchObject({
      containers: [{ class_name: 'HealContainer' }, { class_name: 'TaskContainer' }],
      migrations: { new_classes: [] },
      limits: { cpu_ms: 300_000 },
      assets: { jwt: 'assets-uploaded' },
      observability: { logs: { invocation_logs: false } },
    });

    const sent = (ending: string) => account.calls.filter(({ call }) => call.endsWith(ending));
    expect(Object.keys(sent('assets-upload-session')[0]!.body.manifest)).toContain('/favicon.svg');
    expect(sent('domains/managed').map(({ body }) => body.enabled)).not.toContain(true);
    const applied = account.imported.map((sql) => /VALUES \('\d+', '(.+?)'/.exec(sql)?.[1]);
    expect(applied).toEqual(readdirSync(join(ROOT, 'drizzle')).filter((name) => name.endsWith('.sql')));
  });

  test('builds and pushes an image for each kind of runner', () => {
    const images = account.applications.toSorted((a, b) => a.name.localeCompare(b.name));
    expect(images).toMatchObject([
      { name: 'molt-heal', max_instances: 100, configuration: { instance_type: 'basic' } },
      { name: 'molt-task', max_instances: 100, configuration: { instance_type: 'standard-2' } },
    ]);
    for (const { configuration } of images)
      expect(cloudflare.read('docker.log')).toContain(`push ${configuration.image}\n`);
  });

  test("uploads only its own file's settings, and keeps them private", () => {
    const secrets = secretsOf(account.uploads[0]!);
    const { ALCHEMY_PASSWORD, ...inFile } = parseEnv(cloudflare.read('.env.cloudflare'));
    expect(secrets).toEqual({ ...inFile, MOLT_SANDBOX_HOSTS: 'added.example,image.example' });
    expect(secrets.MOLT_SIGNING_KEY).toMatch(/^\w{40,}$/);
    expect(statSync(join(cwd, '.env.cloudflare')).mode & 0o777).toBe(0o600);
    const state = globSync('.alchemy/**/*.json', { cwd }).map(cloudflare.read).join('');
    expect(state).toContain('RunObject');
    for (const secret of [ALCHEMY_PASSWORD, secrets.MOLT_SIGNING_KEY, ADMIN_TOKEN, API_TOKEN])
      expect((state + first.stdout).includes(secret!)).toBe(false);
  });

  test('nobody gets in before the owner, whose link works once', async () => {
    const visit = (url: string, init = {}) =>
      fetch(new URL(url, cloudflare.url), { redirect: 'manual', ...init });
    for (const headers of [{}, { authorization: 'Bearer undefined' }]) {
      const init = { method: 'POST', headers: { ...headers, 'content-type': 'application/json' } };
      expect((await visit('/api/sign-in-links', init)).status).toBe(401);
    }
    expect((await visit('/admin')).status).toBe(401);

    const [link] = /http\S+token=\w+/.exec(first.stdout)!;
    const cookie = (await spendLink(link)).headers.getSetCookie()[0]!.split(';')[0]!;
    expect((await visit('/admin', { headers: { cookie } })).status).toBe(200);
    expect((await spendLink(link)).headers.getSetCookie()).toEqual([]);
  });

  test('a second deploy keeps the keys, the objects and the runs', { timeout: 180_000 }, async () => {
    const { id } = await app.heal(brokenDouble, { agent: 'baseline' });
    const migrations = [...account.imported];
    expect(await cloudflare.deploy()).toMatchObject({ code: 0, stderr: '' });
    expect(account.imported).toEqual(migrations);
    expect(secretsOf(account.uploads[1]!)).toEqual(secretsOf(account.uploads[0]!));
    expect(account.uploads[1]!.metadata.migrations).toMatchObject({
      new_sqlite_classes: [],
      deleted_classes: [],
    });
    expect(account.unknown).toEqual([]);
    expect((await app.follow(id)).receipt.verdict).toBe('HEALED');
  });

  test.each([
    ['a lost signing key', (text: string) => text.replace(/MOLT_SIGNING_KEY.*/, ''), 'Put the file back'],
    ['a weak admin token', (text: string) => text.replace(ADMIN_TOKEN, 'admin'), 'characters or more'],
    ['a bad setting', (text: string) => `${text}MOLT_TOKEN_BUDGET=lots\n`, 'MOLT_TOKEN_BUDGET'],
  ])('%s is refused before anything is sent', async (_, change, message) => {
    const [text, calls] = [cloudflare.read('.env.cloudflare'), account.calls.length];
    writeFileSync(join(cwd, '.env.cloudflare'), change(text));
    const result = await cloudflare.deploy();
    writeFileSync(join(cwd, '.env.cloudflare'), text);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    expect(account.calls).toHaveLength(calls);
  });

  test("a token that is refused fails the command, in Cloudflare's words", async () => {
    const { code, stderr } = await cloudflare.deploy({ CLOUDFLARE_API_TOKEN: 'made-up-wrong-token' });
    expect([code, stderr]).toEqual([2, expect.stringContaining('Authentication error')]);
  });

  test('without Docker it says so', async () => {
    const { code, stderr } = await cloudflare.deploy({ PATH: tempFolder() });
    expect([code, stderr]).toEqual([2, expect.stringContaining('Start Docker')]);
  });

  test("the host to which Go's public proxy redirects is allowed with that proxy, and not with a mirror", async () => {
    const hostsFor = async (proxy: string) => {
      const answers: Record<string, string> = {
        go: `https://${proxy},direct`,
        env: 'https://default.example,direct',
      };
      return (await askRegistries(async (program) => ({ stdout: answers[program] ?? '' }))).hosts;
    };
    expect(await hostsFor('default.example')).toEqual(['default.example', 'storage.googleapis.com']);
    expect(await hostsFor('mirror.example')).toEqual(['mirror.example']);
  });

  test('all that the Dockerfile copies exists, and no image runs as root', () => {
    const dockerfile = readFileSync(join(ROOT, 'container', 'Dockerfile'), 'utf8');
    const copied = [...dockerfile.matchAll(/^COPY ([^-].*) \S+$/gm)].flatMap(([, paths]) =>
      paths!.split(' '),
    );
    const sent = readFileSync(join(ROOT, '.dockerignore'), 'utf8').match(/(?<=^!)[^/\n]+/gm);
    for (const path of copied) {
      expect(existsSync(join(ROOT, path)), path).toBe(true);
      expect(sent).toContain(path.split('/')[0]);
    }
    const images = dockerfile.split(/^FROM /m).filter((stage) => stage.includes('ENTRYPOINT'));
    expect(images.map((stage) => /^USER (.*)/m.exec(stage)?.[1])).toEqual(Array(3).fill('1000:1000'));
  });
});

describe('on Cloudflare', () => {
  const repair = () => [write(DOUBLE), 'Healed.'];
  afterEach(async () => {
    Object.assign(engine.trouble, { refusals: [], stuck: false });
    await expect.poll(engine.running, SLOWLY).toEqual([]);
  });

  /** Starts a run whose first request to the model hangs, and whose next one repairs. */
  async function stalled() {
    turns = [() => {}, ...repair()];
    const id = await app.start(brokenDouble);
    await expect.poll(() => turns, SLOWLY).toHaveLength(2);
    return { id, container: engine.running()[0]! };
  }
  async function expectResumed(id: string) {
    const { events, receipt } = await app.follow(id);
    expect(receipt.verdict).toBe('HEALED');
    expect(JSON.stringify(events)).toContain('with a new runner');
  }

  test('a run has one container, with the internet off, and Workers AI as its model', async () => {
    const before = engine.started.length;
    turns = repair();
    expect(await app.heal(brokenDouble)).toMatchObject({ verdict: 'HEALED' });
    expect(ai.requests.at(-1)!.body.model).toMatch(/^@cf\//);
    const [container, ...others] = engine.started.slice(before);
    expect(others).toEqual([]);
    expect(container).toMatchObject({ running: false, intercepts: ['http://molt.internal'] });
    expect(container!.options).toEqual({ enableInternet: false, env: { RUNNER_SECRET: expect.any(String) } });
  });

  test("a run waits while there is no capacity, and not on the agent's time", async () => {
    engine.trouble.refusals = [
      'You are requesting too many containers per second',
      ...Array(99).fill(NO_INSTANCE),
    ];
    const id = await app.start(brokenDouble, { agent: 'baseline' });
    await expect.poll(() => engine.trouble.refusals.length, SLOWLY).toBeLessThan(98);
    const freed = Date.now();
    engine.trouble.refusals = [];
    const { events, receipt } = await app.follow(id);
    expect(receipt.verdict).toBe('HEALED');
    expect(receipt.attempts[0]!.ms).toBeLessThanOrEqual(Date.now() - freed);
    expect(JSON.stringify(events)).not.toContain('Interrupted');
  });

  test('cancelling waits neither for capacity nor for a cold start', async () => {
    const cancelWhen = async (ready: () => boolean) => {
      const id = await app.start(brokenDouble);
      await expect.poll(ready, SLOWLY).toBe(true);
      await app.api('POST', `/api/runs/${id}/cancel`);
      expect((await app.follow(id)).receipt.reason).toBe('cancelled');
    };
    engine.trouble.refusals = Array(100).fill(NO_INSTANCE);
    await cancelWhen(() => engine.trouble.refusals.length < 100);
    Object.assign(engine.trouble, { refusals: [], stuck: true });
    await cancelWhen(() => engine.running().length > 0);
  });

  test('an image that never starts is ERROR, with the cause', async () => {
    engine.trouble.refusals = Array(100).fill('container exited with unexpected exit code: 127');
    expect(await app.heal(brokenDouble)).toMatchObject({
      reason: 'runner_lost',
      message: expect.stringContaining('exit code: 127'),
    });
  });

  test('when the referee restarts, its frozen container is destroyed and the run resumes', async () => {
    const { id, container } = await stalled();
    process.kill(container.pid, 'SIGSTOP');
    await cloudflare.restart({ run: id });
    await expectResumed(id);
  });

  test("so too when the container's object restarts, alone or with the referee", async () => {
    for (const both of [false, true]) {
      const { id, container } = await stalled();
      process.kill(container.pid, 'SIGSTOP');
      await cloudflare.restart({ id: container.id, ...(both && { run: id }) });
      await expectResumed(id);
      await expect.poll(engine.running, SLOWLY).toEqual([]);
    }
  });

  test('a run resumes when Cloudflare takes its container away', async () => {
    const { id, container } = await stalled();
    await container.stop('Runtime signalled the container to exit: 137');
    await expectResumed(id);
  });

  test('a request that waits for a verdict outlasts a restart of the referee', async () => {
    turns = [() => {}, ...repair()];
    const receipt = app.heal(brokenDouble);
    await expect.poll(() => turns, SLOWLY).toHaveLength(2);
    await cloudflare.restart({ run: (await app.json('GET', '/api/runs')).runs[0].id });
    expect((await receipt).verdict).toBe('HEALED');
  });

  test("a repository on the server's disk is refused", async () => {
    expect(endingOf(await runTask(app, tempFolder(), FIX))).toMatch(/^repo_unavailable: .*no disk/);
  });

  test('too many isolates at a time is waited out', async () => {
    await cloudflare.failLoads(TOO_MANY, TOO_MANY);
    expect(await post(app, '/run', { body: 'return 1' })).toMatchObject({ ok: true, result: 1 });
    await cloudflare.failLoads(TOO_MANY, TOO_MANY);
    expect(await app.heal(brokenDouble, { agent: 'baseline' })).toMatchObject({ verdict: 'HEALED' });
  });

  test("the loader's own failure is never the code's", async () => {
    await cloudflare.failLoads('internal error; reference = 1');
    expect(await post(app, '/run', { body: 'return 1' })).toMatchObject({ reason: 'runner_lost' });
    turns = repair();
    await cloudflare.failLoads('internal error; reference = 2');
    await expectResumed(await app.start(brokenDouble));
  });
});

test('--destroy removes the Worker and its containers, and leaves the stored data', async () => {
  expect(await cloudflare.deploy({}, '--destroy')).toMatchObject({ code: 0, stderr: '' });
  const deleted = account.calls.map(({ call }) => call).filter((call) => call.startsWith('DELETE'));
  expect(deleted.map((call) => call.replace(/\/\d$/, '')).sort()).toEqual([
    'DELETE containers/applications',
    'DELETE containers/applications',
    'DELETE workers/scripts/molt',
  ]);
});
