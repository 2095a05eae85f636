import { describe, expect, test } from 'vitest';
import type { FileChange } from '#core/receipt/task-record.ts';
import type { Activity } from '#core/protocol/activity.ts';
import { readSettings } from '#core/settings/settings.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { parseJsonc } from '#tasks/config-file.ts';
import { taskConfigSchema } from '#tasks/config.ts';
import { forbiddenChanges } from '#tasks/guard.ts';
import { taskLoop } from '#tasks/loop.ts';
import { branchNames, titleOf } from '#tasks/naming.ts';
import { chooseAgent, planTask } from '#tasks/plan.ts';
import { parseRemote } from '#tasks/remote.ts';
import { overlayOf, RESPONSE_MODES } from '#tasks/response-modes.ts';
import { Secrets } from '#runs/secrets.ts';
import { initialState } from '#tasks/state.ts';
import type { TaskRun } from '#tasks/state.ts';

const configOf = (fields: object) =>
  parseJsonc(JSON.stringify({ repo: 'acme/app', prompt: 'Do it', ...fields }), 'The task', taskConfigSchema);
const settings = readSettings({ GITHUB_TOKEN: 'made-up-github-token' });

describe('a run config', () => {
  test("takes MoltenHub Code's aliases and blanks, and reads its own output the same", () => {
    const config = configOf({
      version: 'v1',
      repos: ['acme/lib', 'acme/app'],
      branch: 'dev',
      prTitle: '',
      review: null,
      githubHandle: '@octocat',
      reviewers: ['none', 'octocat'],
    });
    expect(config).toMatchObject({
      repos: ['acme/app', 'acme/lib'],
      baseBranch: 'dev',
      targetSubdir: '.',
      reviewers: ['octocat'],
      responseMode: 'caveman-full',
    });
    expect(taskConfigSchema.parse(config)).toEqual(config);
  });

  test.for([
    [{ review: { prNumber: 1 } }, 'review: is not supported'],
    [{ libraryTaskName: 'tidy' }, 'libraryTaskName: is not supported'],
    [{ base_branch: 'main' }, 'base_branch: is not a known field'],
    [{ baseBranch: '--force' }, 'baseBranch: is not the name of a branch'],
    [{ targetSubdir: 'a/../..' }, 'targetSubdir: must be a folder inside'],
    [{ repo: '' }, 'repos: must name 1 to 10'],
    [{ prompt: ' ' }, 'prompt: must say what to do'],
    [{ responseMode: 'loud' }, 'responseMode'],
    [{ images: ['data:text/html;base64,AAAA'] }, 'images[0].mediaType'],
  ] as const)('refuses %j by name', ([fields, message]) => expect(() => configOf(fields)).toThrow(message));

  test('refuses a field that is given twice, with its line', () => {
    expect(() => parseJsonc('{"verify": "a",\n"verify": "b"}', 'The task', taskConfigSchema)).toThrow(
      'line 2: verify: is given twice',
    );
  });

  test('has an overlay of its own for each response mode but off', () => {
    const overlays = ['default', ...RESPONSE_MODES].map((responseMode) =>
      overlayOf(configOf({ responseMode }).responseMode),
    );
    expect([overlays.length, new Set(overlays).size, overlays[1], overlays[0]]).toEqual([
      8,
      7,
      null,
      overlayOf('caveman-full'),
    ]);
  });
});

test.for([
  'acme/app',
  'git@github.com:acme/app.git',
  'ssh://git@github.com/acme/app',
  'https://me:pw@GitHub.com/acme/app/',
  'github.com/acme/app',
])('%s is on GitHub', (given) => {
  expect(parseRemote(given, settings)).toEqual({
    url: 'https://github.com/acme/app.git',
    github: { owner: 'acme', repo: 'app' },
  });
});

test('a look-alike host is not GitHub, and other transports are refused', () => {
  for (const given of [
    'https://github.com.example.org/acme/app',
    'https://github.com@example.org/acme/app',
    'https://github.com:8443/acme/app',
  ])
    expect(parseRemote(given, settings).github).toBeNull();
  for (const given of [
    'ext::sh -c id',
    '--upload-pack=id',
    'git@example.org:acme/app.git',
    'acme/..',
    '../app',
  ])
    expect(() => parseRemote(given, settings)).toThrow('The repository');
});

test('a new branch always has the prefix, and a title never', () => {
  expect(branchNames('MoltenHub: Café “menu”!', '0123456789')).toEqual([
    'moltenhub-cafe-menu',
    'moltenhub-cafe-menu-01234567',
  ]);
  expect(branchNames('修复', 'id')[0]).toBe('moltenhub-task');
  expect(titleOf(configOf({ prompt: 'moltenhub-moltenhub-Fix\nit' }))).toBe('Fix it');
});

test("the server's agent is the default, and its command belongs to it alone", () => {
  const bound = readSettings({ HARNESS_AGENT_HARNESS: 'codex', HARNESS_AGENT_COMMAND: '/opt/codex' });
  expect([
    chooseAgent(settings),
    chooseAgent(bound),
    chooseAgent(bound, { agentHarness: 'claude' }),
    chooseAgent(settings, { agentCommand: 'make fix' }),
  ]).toEqual([
    { agent: 'pi' },
    { agent: 'codex', agentCommand: '/opt/codex' },
    { agent: 'claude' },
    { agent: 'command', agentCommand: 'make fix' },
  ]);
});

test.for([
  [{ repo: '/srv/app.git' }, 'only an admin'],
  [{ prompt: 'Use made-up-github-token' }, "this server's secrets"],
  [{ agentHarness: 'codex' }, 'needs a model'],
  [{ agentHarness: 'auggie' }, 'AUGMENT_SESSION_AUTH'],
  [{ agentCommand: 'true' }, 'Install a sandbox'],
] as const)("a member's task %j is refused before it is stored", async ([fields, message]) => {
  const runners = {
    start: () => Promise.reject(new Error('started')),
    sandboxSupport: async () => ({ problem: 'Install a sandbox.', registries: [] }),
  };
  await expect(planTask({ inference: { settings }, runners }, configOf(fields), false)).rejects.toThrow(
    message,
  );
});

test('a secret that a model streams in pieces is hidden, and no other text is lost', () => {
  const seen: Activity[] = [];
  const { add, flush } = new Secrets(settings).screen((activity) => seen.push(activity));
  for (const text of 'It is made-up-github-token, which I made'.match(/.{1,3}/g)!)
    add({ type: 'text', text });
  add({ type: 'thinking', text: 'I am' });
  flush();
  const said = (type: string) =>
    seen.map((one) => (one.type === type && 'text' in one ? one.text : '')).join('');
  expect([said('text'), said('thinking')]).toEqual(['It is [secret], which I made', 'I am']);
});

test("not even an admin's remote is given the GitHub token as its login", async () => {
  const config = configOf({ repo: 'https://me:made-up-github-token@example.org/app.git' });
  const runners = { start: () => Promise.reject(new Error('started')) };
  await expect(planTask({ inference: { settings }, runners }, config, true)).rejects.toThrow('secrets');
});

test('a restart just after a re-run was queued does not take the task up again', async () => {
  let starts = 0;
  const runners = {
    start: () => (starts++, Promise.reject(new Halt('runner_lost', 'Gone.'))),
    sandboxSupport: async () => ({ problem: null, registries: [] }),
  };
  const spec = await planTask(
    { inference: { settings }, runners },
    configOf({ agentCommand: 'true' }),
    false,
  );
  const queued = new Set<string>();
  let stored = initialState();
  for (let boots = 0; boots < 2; boots++) {
    const state = structuredClone(stored);
    const run: Partial<TaskRun> = {
      ...{ id: 'first', spec, state, settings, runners, emit() {}, onEnd() {} },
      phase: async (_name, work) => void (await work()),
      save: () => void (stored = structuredClone(state)),
      spawn: async (id) => void queued.add(id),
    };
    await expect(taskLoop(run as TaskRun)).rejects.toThrow('Gone.');
  }
  expect([starts, queued.size]).toEqual([1, 1]);
});

describe('the guard', () => {
  const scripts = { test: 'npm run unit && ./scripts/e2e.sh', unit: 'vitest run a.test.js', docs: 'typedoc' };
  const folderWith = (manifest: object) => async () => ({
    names: [],
    texts: { 'package.json': JSON.stringify(manifest) },
  });
  const judge = (path: string, after: object = {}, status: FileChange['status'] = 'modified') =>
    forbiddenChanges(
      {
        files: [{ path, status }],
        verify: ['npm test', 'grep -q x README.md'],
        verifyDir: '.',
        before: folderWith({ scripts }),
        after: folderWith({ scripts: { ...scripts, ...after } }),
      },
      { protect: ['migrations/', '*.pem'], allow: ['.github/workflows/docs.yml'] },
    );

  test.for([
    '.github/workflows/ci.yml',
    '.github/workflows/a\nb.yml',
    'scripts/e2e.sh',
    'vitest.config.ts',
    '.npmrc',
    'db/migrations/1.sql',
    'keys/.a.pem',
  ])('refuses %j', async (path) => {
    expect(await judge(path)).toHaveLength(1);
  });

  test.for(['src/a.js', 'a.test.js', 'README.md', '.github/workflows/docs.yml'])(
    'lets %j change',
    async (path) => {
      expect(await judge(path)).toEqual([]);
    },
  );

  const tree: Record<string, Record<string, string>> = {
    '.': { 'package.json': JSON.stringify({ scripts: { test: 'cd lib && ./check.sh' } }) },
    app: { 'package.json': JSON.stringify({ scripts: { test: 'vitest run' } }) },
    lib: {},
  };
  const folderAt = async (path: string) => (tree[path] ? { names: [], texts: tree[path] } : null);

  test.for([
    ['cd app && sh check.sh', '.', 'app/check.sh', 'modified', 1],
    ['cd repo-01-*/app && ./check.sh', '.', 'app/check.sh', 'modified', 1],
    ['npm --prefix app test', '.', 'app/vitest.config.ts', 'added', 1],
    ['npm test', '.', 'lib/check.sh', 'modified', 1],
    ['npm test', 'lib', 'lib/package.json', 'added', 1],
    ['timeout 60 ./check.sh', '.', 'check.sh', 'modified', 1],
    ["bash -o pipefail -c 'sh check.sh'", '.', 'check.sh', 'modified', 1],
    ['uv run python check.py', '.', 'check.py', 'modified', 1],
    ['uv run pytest tests/test_a.py', '.', 'tests/test_a.py', 'modified', 0],
    ['cd app && sh check.sh', '.', 'lib/check.sh', 'modified', 0],
    ['npm test', '.', 'docs/package.json', 'added', 0],
  ] as const)('follows `%s` from %s, for %s', async ([command, verifyDir, path, status, refused]) => {
    const proposal = {
      files: [{ path, status }],
      verify: [command],
      verifyDir,
      before: folderAt,
      after: folderAt,
    };
    expect(await forbiddenChanges(proposal, { protect: [], allow: [] })).toHaveLength(refused);
  });

  test('refuses a change to the scripts that verification reaches, and to no others', async () => {
    const refused = await Promise.all(
      [{ unit: 'true' }, { pretest: 'x' }, { postinstall: 'x' }, { docs: 'x' }].map((after) =>
        judge('package.json', after),
      ),
    );
    expect(refused.map(({ length }) => length)).toEqual([1, 1, 1, 0]);
  });
});
