import { posix } from 'node:path';
import picomatch from 'picomatch';
import { fieldsOf, textOf } from '#core/value/untyped-json.ts';
import type { Folder } from '#core/protocol/operations.ts';
import type { FileChange } from '#core/receipt/task-record.ts';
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
const WRAPPERS =
  /^(env|exec|time|timeout|nice|npx|cross-env|xvfb-run|uv|poetry|bundle|run|if|then|else|do|[!{]|pipefail|\d+[smh]?|-.*|\w+=.*)$/;
const MOVES = /(?:\b(?:cd|pushd)|\s(?:--prefix|--cwd|--dir|--workspace|-[Cw]))[\s=]+["']?([^\s"';&|)]+)/g;
/** How a command names a repository's own folder in the workspace. */
const REPO_FOLDER = /^(\/workspace\/repo|(\.\.?\/)*repo-\d\d)[^/]*/;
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
    const [program = '', ...rest] = words.filter((word) => !WRAPPERS.test(word));
    const script = rest.find((word) => !INTERPRETERS.test(word));
    if (!INTERPRETERS.test(program)) return program.includes('/') ? posix.normalize(program) : [];
    return script && !words.includes('--test') ? posix.normalize(script) : [];
  });
}

/** The folders that a command moves to from `dir`. */
function foldersEntered(command: string, dir: string): string[] {
  return [...command.matchAll(MOVES)].map(([, target = '']) => {
    const inRepo = target.replace(REPO_FOLDER, './');
    return posix.join(inRepo === target ? dir : '.', inRepo, '.').replace(/\/$/, '');
  });
}

/** Follows verification through `cd` and package scripts, to all its commands and the folders that they may run in. */
async function trace(
  { verify, verifyDir, before }: Proposal,
  usesScripts: boolean,
): Promise<Record<'commands' | 'dirs' | 'packages', string[]>> {
  const [commands, dirs, packages] = [new Set(verify), new Set([verifyDir]), [] as string[]];
  for (const dir of dirs) {
    const folder = await before(dir);
    if (!folder) continue;
    if (usesScripts && 'package.json' in folder.texts) {
      packages.push(dir);
      for (const script of scriptsReached([...commands], folder).values()) commands.add(script);
    } else if (usesScripts) dirs.add(posix.dirname(dir));
    for (const next of [...commands].flatMap((command) => foldersEntered(command, dir)))
      if (!/^\.\.(\/|$)/.test(next)) dirs.add(next);
  }
  return { commands: [...commands], dirs: [...dirs], packages };
}

async function changesVerify(proposal: Proposal): Promise<(file: FileChange) => Promise<boolean>> {
  const { verify, before, after } = proposal;
  const usesScripts = verify.some((command) => /\b(npm|pnpm|yarn|bun)\b|--run\b/.test(command));
  const { commands, dirs, packages } = await trace(proposal, usesScripts);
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
    const [dir, base] = [posix.dirname(path), posix.basename(path)];
    // A package manager looks upwards for its manifest, so a nearer one would take its place.
    if (status === 'added')
      return (
        base === 'package.json' &&
        dirs.includes(dir) &&
        packages.some((above) => above === '.' || dir.startsWith(`${above}/`))
      );
    const names = (file: string): boolean =>
      dirs.some((at) => posix.join(at, file) === path) || `/${file}`.endsWith(`/${path}`);
    if (executed.some(names)) return true;
    if (!manifests.includes(base)) return false;
    return definition(base, await before(dir)) !== definition(base, await after(dir));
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
