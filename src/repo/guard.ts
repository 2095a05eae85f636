import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Folder } from '#core/repo-protocol.ts';
import type { FileChange } from '#core/repo-record.ts';
import { fieldsOf, textOf } from '#inference/protocols/loose.ts';
import { manifestOf } from './commands.ts';

const WORKFLOWS = [
  '.github/{workflows,actions}/**',
  '{.circleci,.buildkite,.woodpecker,.gitea/workflows,.forgejo/workflows}/**',
  '{.gitlab-ci.yml,.travis.yml,azure-pipelines.yml,bitbucket-pipelines.yml,Jenkinsfile}',
];

/** Files that decide what a tool runs, by the tools' names. */
const TOOL_SETTINGS: [RegExp, string][] = [
  [
    /\b(npm|npx|pnpm|yarn|bun)\b/,
    '**/{.npmrc,.yarnrc,.yarnrc.yml,.pnpmfile.cjs,bunfig.toml,node_modules/**}',
  ],
  [/\bmake\b/, '**/{Makefile,makefile,GNUmakefile}'],
  [/\bcargo\b/, '**/.cargo/config{,.toml}'],
  [/\bpytest\b/, '**/{pytest.ini,.pytest.ini,tox.ini,pytest.py}'],
  [/\bvitest\b/, '**/vitest.{config,workspace}.*'],
  [/\bjest\b/, '**/jest.config.*'],
  [/\bmocha\b/, '**/.mocharc*'],
];
const INTERPRETERS = /^(sh|bash|dash|zsh|source|\.|node|tsx|ts-node|bun|python[\d.]*|ruby|perl|php)$/;
const WRAPPERS = /^(env|exec|time|npx|cross-env|-.*|\w+=.*)$/;
/** Scripts that a package manager runs unasked, before `verify` starts. */
const LIFECYCLE = ['install', 'prepare'];

export interface Proposal {
  files: FileChange[];
  /** The commands that verify this repository. */
  verify: string[];
  /** The folder, in the repository, that they start in. */
  verifyDir: string;
  before(path: string): Promise<Folder | null>;
  after(path: string): Promise<Folder | null>;
}

/** As in .gitignore, a name with no slash matches at any depth, and a folder covers what is in it. */
function matcher(globs: string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) => glob.replace(/\/$/, ''))
    .map((glob) => (glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`))
    .filter(Boolean);
  const matches = picomatch(
    patterns.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
  // No glob matches across a line break, which a file's name may hold.
  return (path) => matches(path.replace(/[\r\n\u2028\u2029]/g, '?'));
}

/** The package scripts that commands lead to, as `name` and text. */
function scriptsReached(commands: string[], folder: Folder | null): Map<string, string> {
  const scripts = fieldsOf(manifestOf(folder).scripts);
  const wordsOf = (text: string): string[] => text.replace(/\bnpm t\b/, 'npm test').match(/[\w:.-]+/g) ?? [];
  const reached = new Map<string, string>();
  const names = new Set([...commands.flatMap(wordsOf), ...LIFECYCLE]);
  for (const name of names) {
    for (const hook of [`pre${name}`, name, `post${name}`].filter((key) => Object.hasOwn(scripts, key))) {
      reached.set(hook, textOf(scripts[hook]));
      for (const word of wordsOf(textOf(scripts[hook]))) names.add(word);
    }
  }
  return reached;
}

/** The files that a command executes. Those that it only reads, or hands to a test runner, are the agent's to change. */
function filesExecuted(command: string): string[] {
  return command.split(/[;&|()\n]+/).flatMap((part) => {
    const words: string[] = part.match(/[^\s"']+/g) ?? [];
    const [program = '', script] = words.filter((word) => !WRAPPERS.test(word));
    if (!INTERPRETERS.test(program)) return program.includes('/') ? posix.normalize(program) : [];
    return script && !words.includes('--test') ? posix.normalize(script) : [];
  });
}

async function changesVerify(proposal: Proposal): Promise<(file: FileChange) => Promise<boolean>> {
  const { verify, verifyDir, before, after } = proposal;
  const usesScripts = verify.some((command) => /\b(npm|pnpm|yarn|bun)\b|--run\b/.test(command));
  const commands = [
    ...verify,
    ...(usesScripts ? scriptsReached(verify, await before(verifyDir)).values() : []),
  ];
  const settings = TOOL_SETTINGS.filter(([tool]) => commands.some((command) => tool.test(command)));
  const isSetting = matcher(settings.map(([, glob]) => glob));
  const executed = commands.flatMap(filesExecuted);

  const definition = (name: string, folder: Folder | null): string => {
    if (name === 'pyproject.toml')
      return String(folder?.texts[name]?.match(/^\[tool\.pytest[^]*?(?=^\[|$(?![^]))/gm));
    const { jest, mocha } = manifestOf(folder);
    return JSON.stringify([[...scriptsReached(commands, folder)].sort(), jest, mocha]);
  };
  const manifests = [usesScripts && 'package.json', commands.join().includes('pytest') && 'pyproject.toml'];

  return async ({ path, status }) => {
    if (isSetting(path)) return true;
    if (status === 'added') return false;
    if (executed.some((file) => posix.join(verifyDir, file) === path || `/${file}`.endsWith(`/${path}`)))
      return true;
    const { dir, base } = posix.parse(path);
    if (!manifests.includes(base)) return false;
    return definition(base, await before(dir || '.')) !== definition(base, await after(dir || '.'));
  };
}

/** A line for each file that the task may not change, saying why. */
export async function forbiddenChanges(
  proposal: Proposal,
  { protect, allow }: { protect: string[]; allow: string[] },
): Promise<string[]> {
  const [isAllowed, isProtected, isWorkflow] = [matcher(allow), matcher(protect), matcher(WORKFLOWS)];
  const isVerify = await changesVerify(proposal);
  const problems: string[] = [];
  for (const file of proposal.files.filter(({ path }) => !isAllowed(path))) {
    if (isWorkflow(file.path)) problems.push(`${file.path} is part of a CI workflow`);
    else if (isProtected(file.path)) problems.push(`${file.path} is protected`);
    else if (await isVerify(file)) problems.push(`${file.path} decides what verification runs`);
  }
  return problems;
}
