import { describe, expect, test } from 'vitest';
import type { FileChange } from '#core/repo-record.ts';
import { readSettings } from '#core/settings.ts';
import { parseJsonc } from '#repo/config-file.ts';
import { taskConfigSchema } from '#repo/config.ts';
import { forbiddenChanges } from '#repo/guard.ts';
import { branchNames, titleOf } from '#repo/naming.ts';
import { chooseAgent, planTask } from '#repo/plan.ts';
import { parseRemote } from '#repo/remote.ts';
import { overlayOf, RESPONSE_MODES } from '#repo/response-modes.ts';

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
    { harness: 'pi', command: null },
    { harness: 'codex', command: '/opt/codex' },
    { harness: 'claude', command: 'claude' },
    { harness: 'command', command: 'make fix' },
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
    taskSupport: async () => ({ problem: 'Install a sandbox.', registries: [] }),
  };
  await expect(planTask({ inference: { settings }, runners }, configOf(fields), false)).rejects.toThrow(
    message,
  );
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

  test('refuses a change to the scripts that verification reaches, and to no others', async () => {
    const refused = await Promise.all(
      [{ unit: 'true' }, { pretest: 'x' }, { postinstall: 'x' }, { docs: 'x' }].map((after) =>
        judge('package.json', after),
      ),
    );
    expect(refused.map(({ length }) => length)).toEqual([1, 1, 1, 0]);
  });
});
