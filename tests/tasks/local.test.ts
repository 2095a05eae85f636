import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { listen } from '../support/listen.ts';
import { startModelServer, type ModelServer, type Turn } from '../support/model-server.ts';
import { ADMIN_TOKEN, molt, serve, tempFolder, type Molt } from '../support/molt.ts';
import { bareRepo, branchesOf, git } from './git.ts';
import { endingOf, FIX, PROJECT, promptsOf, receiptOf, runTask, saidIn, taskFor } from './tasks.ts';

const PROVIDER_KEY = 'made-up-provider-key';
const BRANCH = 'moltenhub-fix-the-answer';
const verify = 'sh check.sh';

let app: Molt;
let model: ModelServer;
let turns: Turn[] = [];
let allowed: Awaited<ReturnType<typeof listen>>;
let forbidden: typeof allowed;
let registry: typeof allowed;
const asked: unknown[] = [];
let forbiddenHits = 0;
const followUps = bareRepo({ 'README.md': 'Follow-ups\n' });

beforeAll(async () => {
  model = await startModelServer(() => turns.shift() ?? 'Done.');
  allowed = await listen(({ url }, response) => {
    response.writeHead(url === '/flaky' && asked.includes(url) ? 503 : 200).end();
    asked.push(url);
  });
  forbidden = await listen((_, response) => response.end(String(++forbiddenHits)));
  const library = bareRepo({
    'package.json': '{"name": "answer", "version": "1.0.0"}',
    'index.js': 'exports.is = 42;',
  });
  const tarball = join(library, 'answer.tgz');
  git(library, 'archive', '--prefix=package/', '-o', tarball, 'main');
  registry = await listen((_, response) => response.end(readFileSync(tarball)));
  app = await serve({
    ...model.env,
    OPENAI_API_KEY: PROVIDER_KEY,
    GITHUB_TOKEN: 'made-up-github-token',
    MOLT_SANDBOX_HOSTS: allowed.host,
    npm_config_registry: registry.url,
  });
});
afterAll(() =>
  Promise.all([app.stop(), model.close(), allowed.close(), forbidden.close(), registry.close()]),
);

describe.concurrent('a remote that is not on GitHub', { timeout: 120_000 }, () => {
  test('gets a verified commit on a new branch, byte for byte, and main is left alone', async () => {
    // Over one piece, so that it crosses the referee in several.
    const remote = bareRepo({ ...PROJECT, 'large.bin': randomBytes(4_000_000), 'old.txt': 'old' });
    const main = git(remote, 'rev-parse', 'main');
    const agent = `${FIX}; rm old.txt; printf 'caf\\351\\r\\n' > 'ü x.txt'; printf '\\0\\377' > b.bin; chmod +x b.bin; git add -A; git commit -qm mine`;
    const receipt = await runTask(app, remote, agent, { verify, setup: 'touch made-by-setup' });

    expect(endingOf(receipt)).toMatch(/^PUBLISHED: .*passed `sh check.sh`.*no pull request/);
    expect(receipt.phases.map(({ phase }) => phase)).toEqual([
      'prepare',
      'agent',
      'verify',
      'publish',
      'checks',
    ]);
    expect(receipt.repos[0]).toMatchObject({ branch: BRANCH, commit: git(remote, 'rev-parse', BRANCH) });
    expect(receipt.repos[0]!.files.map(({ path }) => path)).toEqual([
      'answer.txt',
      'b.bin',
      'old.txt',
      'ü x.txt',
    ]);
    expect(git(remote, 'rev-parse', 'main', `${BRANCH}^`)).toBe(`${main}\n${main}`);
    expect(git(remote, 'log', '-1', '--format=%s', BRANCH)).toBe('chore: Fix the answer');
    expect(git(remote, 'ls-tree', '-l', BRANCH, 'b.bin', 'ü x.txt')).toMatch(
      /^100755 .* 2\tb.bin\n100644 .* 6\t/,
    );

    const again = await runTask(app, remote, FIX);
    expect(again.repos[0]!.branch).toBe(`${BRANCH}-${again.id.slice(0, 8)}`);
    expect(again.message).toContain('unverified');
  });

  test('no diff is NO_CHANGES, whatever the agent says', async () => {
    const remote = bareRepo(PROJECT);
    expect(endingOf(await runTask(app, remote, 'echo I fixed it and opened a pull request'))).toMatch(
      /^NO_CHANGES/,
    );
    expect(branchesOf(remote)).toEqual(['main']);
  });

  test('line ends that a later .gitattributes disagrees with are not taken for a change', async () => {
    const remote = bareRepo({ ...PROJECT, 'my [1].bat': 'a\r\nb\r\n', 'mixed.bat': 'a\r\nb\n' });
    const work = tempFolder();
    git(work, 'clone', remote, '.');
    writeFileSync(join(work, '.gitattributes'), '*.bat text eol=crlf\n');
    git(work, 'add', '.gitattributes');
    git(work, 'commit', '-m', 'Set line ends');
    git(work, 'push');
    expect(endingOf(await runTask(app, remote, 'touch *.bat'))).toMatch(/^NO_CHANGES/);

    const agent = `if grep -q 40 answer.txt; then ${FIX}; else echo 40 > answer.txt; printf 'c\\r\\n' > new.bat; fi`;
    const receipt = await runTask(app, remote, agent, { verify });
    expect(endingOf(receipt)).toMatch(/^PUBLISHED/);
    expect(receipt.repos[0]!.files.map(({ path }) => path)).toEqual(['answer.txt', 'new.bat']);
    expect(git(remote, 'cat-file', '-s', `${BRANCH}:new.bat`)).toBe('2');
  });

  test("the lockfile's install and the test script run in targetSubdir, and a failure goes back to the agent", async () => {
    const dependencies = { answer: '1.0.0' };
    const remote = bareRepo({
      ...Object.fromEntries(Object.entries(PROJECT).map(([path, text]) => [`app/${path}`, text])),
      'app/package.json': JSON.stringify({
        scripts: { test: `test -e node_modules/answer/index.js && ${verify}` },
        dependencies,
      }),
      'app/package-lock.json': JSON.stringify({
        lockfileVersion: 3,
        packages: {
          '': { dependencies },
          'node_modules/answer': { version: '1.0.0', resolved: `${registry.url}/answer.tgz` },
        },
      }),
    });
    const agent = `if grep -q 'exited with 1' && grep -q 40 answer.txt; then ${FIX}; else echo 40 > answer.txt; fi`;
    const receipt = await runTask(app, remote, agent, { targetSubdir: 'app/' });

    expect(endingOf(receipt)).toMatch(/^PUBLISHED: .*passed `npm test`/);
    expect(receipt.commands[0]).toMatchObject({
      purpose: 'setup',
      command: expect.stringMatching(/^npm ci/),
      dir: 'repo/app',
    });
    expect(promptsOf(receipt)[1]).toMatch(/Fix the answer.*`npm test` exited with 1.*40/s);
    expect(git(remote, 'show', `${BRANCH}:app/answer.txt`)).toBe('42');
  });

  test("the agent's files are kept in a folder that setup left empty, and in one with a .git of its own", async () => {
    const scaffold = 'git init -q lib; cd lib; echo x > index.js; git add .';
    const commit = 'git -c user.name=A -c user.email=a@localhost commit -qm first';
    const agent = `echo x > migrations/1.sql; ${scaffold}; ${commit}`;
    const setup = 'mkdir migrations built; touch built/out.js';
    const receipt = await runTask(app, bareRepo(PROJECT), `touch built/more.js; ${agent}`, { setup });
    expect(receipt.repos[0]!.files.map(({ path }) => path)).toEqual(['lib/index.js', 'migrations/1.sql']);
  });

  test('the files of a nested repository are kept when the agent has committed it as a link', async () => {
    const commit = 'git add . && git -c user.name=A -c user.email=a@localhost commit -qm first';
    const nested = (folder: string) => `(git init -q ${folder}; cd ${folder}; echo x > index.js; ${commit})`;
    const agent = `${nested('lib/inner')}; ${nested('lib')}; ${commit}`;
    const receipt = await runTask(app, bareRepo(PROJECT), agent);
    expect(receipt.repos[0]!.files.map(({ path }) => path)).toEqual(['lib/index.js', 'lib/inner/index.js']);
  });

  test('verification sees only the patch, and nothing is pushed when it fails', async () => {
    const remote = bareRepo({ ...PROJECT, '.gitignore': 'ignored\n' });
    const receipt = await runTask(app, remote, 'touch ignored; date +%N >> answer.txt', {
      verify: 'test -e ignored',
      attempts: 2,
    });
    expect(endingOf(receipt)).toMatch(/^verify_failed: .*2 attempts/);
    expect(promptsOf(receipt)).toHaveLength(2);
    expect([branchesOf(remote), receipt.next]).toEqual([['main'], null]);
  });

  test("an install that breaks is the agent's failure only if its change broke it", async () => {
    const config = { verify, attempts: 1 };
    const [broken, outage] = await Promise.all([
      runTask(app, bareRepo(PROJECT), FIX, { ...config, setup: 'grep 41 answer.txt' }),
      runTask(app, bareRepo(PROJECT), FIX, { ...config, setup: `curl -f ${allowed.url}/flaky` }),
    ]);
    expect([broken.reason, outage.reason]).toEqual(['verify_failed', 'setup_failed']);
  });

  test('a tool that verification lacks with or without the change is an ERROR', async () => {
    const config = { attempts: 1, verify: 'CI=1 no-such-tool' };
    const [lacking, broken] = await Promise.all([
      runTask(app, bareRepo(PROJECT), FIX, config),
      runTask(app, bareRepo(PROJECT), FIX, { ...config, verify: 'grep 41 answer.txt || no-such-tool' }),
    ]);
    expect([lacking.reason, broken.reason]).toEqual(['toolchain_missing', 'verify_failed']);
  });

  test('the default branch is not pushed to under an alias', async () => {
    const remote = bareRepo(PROJECT);
    git(remote, 'symbolic-ref', 'refs/heads/trunk', 'refs/heads/main');
    expect(endingOf(await runTask(app, remote, FIX, { baseBranch: 'trunk' }))).toMatch(/Its default is main/);
    expect(git(remote, 'show', 'main:answer.txt')).toBe('41');
  });

  test('a change to what verify runs is refused, unless the config allows it', async () => {
    const remote = bareRepo(PROJECT);
    const refused = await runTask(app, remote, 'echo true > check.sh', { verify, attempts: 1 });
    expect(endingOf(refused)).toMatch(/^change_refused: .*check.sh decides what verification runs/);
    expect(branchesOf(remote)).toEqual(['main']);
    expect(
      endingOf(await runTask(app, remote, 'echo true > check.sh', { verify, allow: ['check.sh'] })),
    ).toMatch(/^PUBLISHED/);
  });

  test('a configured secret is neither pushed nor kept, even inside a binary file', async () => {
    const remote = bareRepo({ 'notes.txt': PROVIDER_KEY });
    const receipt = await runTask(app, remote, `(printf '\\0'; cat notes.txt) > copy.bin`);
    expect(endingOf(receipt)).toMatch(/^change_refused: .*secret/);
    expect(JSON.stringify(receipt)).not.toContain(PROVIDER_KEY);
    expect(branchesOf(remote)).toEqual(['main']);
  });

  test("the agent's hooks and git settings do not reach the publisher", async () => {
    const remote = bareRepo(PROJECT);
    const hook = `mkdir -p .git/hooks; printf '#!/bin/sh\\ntouch ${remote}/hooked\\n' > .git/hooks/pre-push; chmod +x .git/hooks/*`;
    const receipt = await runTask(
      app,
      remote,
      `${FIX}; ${hook}; git config diff.noprefix true; git config remote.origin.url /nowhere`,
    );
    expect(endingOf(receipt)).toMatch(/^PUBLISHED/);
    expect(existsSync(join(remote, 'hooked'))).toBe(false);
  });

  test('the agent and verify see no secret and no file of the host, and reach only the allow-list', async () => {
    const remote = bareRepo(PROJECT);
    const privateFile = join(tempFolder(), 'private.txt');
    writeFileSync(privateFile, 'private');
    const curl = (label: string, args: string) =>
      `echo ${label} $(curl -s -m 10 -o /dev/null -w '%{http_code}' ${args})`;
    const look = [
      ...[privateFile, remote, join(app.cwd, '.molt'), join(homedir(), '.profile')].map(
        (path) => `test -e ${path} && echo SAW ${path}`,
      ),
      curl('allowed', `--noproxy '' ${allowed.url}`),
      curl('tunnelled', `--noproxy '' -p ${allowed.url}`),
      curl('loopback', allowed.url),
      curl('forbidden', `--noproxy '' ${forbidden.url}`),
      curl('no-tunnel', `--noproxy '' -p ${forbidden.url}`),
      curl('direct', forbidden.url),
      curl('app', '--path-as-is $http_proxy/ai/v1/../../health'),
      curl('model', '$http_proxy/ai/v1/models'),
      'env',
    ].join('\n');
    const receipt = await runTask(app, remote, `${look}\n${FIX}`, { verify: look });

    expect(endingOf(receipt)).toMatch(/^PUBLISHED/);
    const network =
      'allowed 200\ntunnelled 200\nloopback 200\nforbidden 403\nno-tunnel 000\ndirect 000\napp 403\n';
    expect(saidIn(receipt)).toContain(`${network}model 401\n`);
    expect(receipt.commands[0]!.output).toContain(`${network}model 403\n`);
    expect(saidIn(receipt) + receipt.commands[0]!.output).not.toMatch(
      /SAW|made-up|RUNNER_SECRET|GITHUB_TOKEN/,
    );
    expect(forbiddenHits).toBe(0);
  });

  test.for([
    [{ setup: 'no-such-tool install' }, /^toolchain_missing: .*no-such-tool/],
    [{ verify: 'no-such-tool test' }, /^toolchain_missing: .*no-such-tool/],
    [{ setup: 'echo broken; false' }, /^setup_failed: .*broken/],
    [{ baseBranch: 'nope' }, /^repo_unavailable: .*no branch nope/],
    [{ targetSubdir: 'answer.txt' }, /^repo_unavailable: .*no folder answer.txt/],
    [{ requiresNonDefaultBranch: true }, /^repo_unavailable: .*default branch/],
    [{ repos: ['/no/such/repository.git'] }, /^repo_unavailable: .*could not be read/],
  ] as const)('%j is an ERROR before the agent starts', async ([config, ending]) => {
    const receipt = await runTask(app, bareRepo(PROJECT), FIX, config);
    expect(endingOf(receipt)).toMatch(ending);
    expect([receipt.verdict, promptsOf(receipt), receipt.next]).toEqual(['ERROR', [], null]);
  });
});

test('the built-in pi works through the proxy, under its response mode', async () => {
  const remote = bareRepo(PROJECT);
  turns = [
    [
      { name: 'read', args: { path: 'answer.txt' } },
      { name: 'bash', args: { command: verify } },
    ],
    { name: 'edit', args: { path: 'answer.txt', edits: [{ find: '41', replace: '42' }] } },
    { name: 'write', args: { path: 'docs/why.md', content: 'Because.\n' } },
  ];
  const images = ['data:image/png;base64,iVBORw0KGgo='];
  const receipt = await runTask(app, remote, '', {
    agentHarness: 'pi',
    editFormat: 'replace',
    verify,
    images,
  });

  expect(endingOf(receipt)).toMatch(/^PUBLISHED/);
  expect(receipt.usage).toMatchObject({ inputTokens: 400, outputTokens: 80 });
  expect(receipt.repos[0]!.files.map(({ path }) => path)).toEqual(['answer.txt', 'docs/why.md']);
  expect(JSON.stringify(model.requests.at(-1)!.body)).toMatch(/caveman-full.*data:image\/png.*Exit code 1/);
});

test(
  'a crash is run once more, then followed up with its logs, and a follow-up spawns nothing',
  { timeout: 120_000 },
  async () => {
    await app.json('PATCH', '/api/admin/repositories', {
      followUpRepo: followUps,
      agentHarness: 'command',
      agentCommand: "cat $(grep -o '/tmp/.*log'); exit 4",
    });
    const first = await runTask(app, bareRepo(PROJECT), 'echo out of cheese >&2; exit 3');
    expect(endingOf(first)).toMatch(/^agent_failed: The agent exited with 3.*out of cheese/);
    const rerun = await receiptOf(app, first.next!.id);
    expect([rerun.origin, rerun.next?.relation]).toEqual([{ relation: 'rerun', id: first.id }, 'follow-up']);
    const followUp = await receiptOf(app, rerun.next!.id);
    expect(saidIn(followUp)).toMatch(/agent_failed.*Fix the answer.*out of cheese/s);
    expect([followUp.repos[0]!.url, followUp.reason, followUp.next]).toEqual([
      followUps,
      'agent_failed',
      null,
    ]);
    await app.json('PATCH', '/api/admin/repositories', { followUpRepo: null });
  },
);

test('cancelling ends the agent, and starts nothing else', async () => {
  const { id } = await app.json(
    'POST',
    '/api/tasks',
    taskFor(bareRepo(PROJECT), `curl -s ${allowed.url}/asleep; sleep 600`),
  );
  const following = receiptOf(app, id);
  await expect.poll(() => asked, { timeout: 50_000 }).toContain('/asleep');
  await app.json('POST', `/api/runs/${id}/cancel`);
  expect(await following).toMatchObject({ reason: 'cancelled', next: null });
});

test('`molt task` takes a commented config with a relative path, and exits by the verdict', async () => {
  const remote = bareRepo(PROJECT);
  const env = { MOLT_URL: app.url, MOLT_TOKEN: ADMIN_TOKEN };
  const file = join(dirname(remote), 'task.json');
  const attempt = (config: object) => {
    writeFileSync(file, `// A task\n${JSON.stringify(config, null, 2)}`);
    return molt(['task', file, '--json'], { env });
  };
  const published = await attempt(taskFor('./project.git', FIX, { verify }));
  expect([published.code, JSON.parse(published.stdout).verdict]).toEqual([0, 'PUBLISHED']);
  expect(published.stderr).toMatch(/▸ prepare.*\$ sh check.sh.*pushed/s);
  expect((await attempt(taskFor('./project.git', FIX, { verify: 'false', attempts: 1 }))).code).toBe(1);
  const refused = await attempt(taskFor('./project.git', FIX, { review: { prNumber: 1 } }));
  expect([refused.code, refused.stderr]).toEqual([
    2,
    expect.stringMatching(/line 9: review: is not supported/),
  ]);
});
