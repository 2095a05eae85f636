import { appendFile, mkdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { LIMITS } from '#core/limits.ts';
import type { Operations, Patch } from '#core/protocol/operations.ts';
import { BUNDLE, git, gitBytes, gitList, PLAIN_DIFF, TooMuchOutput, type GitOptions } from './git.ts';
import { openNest } from '../shell/nest.ts';
import { shell } from '../shell/processes.ts';

/** What installs and test runs leave behind in a repository that does not ignore it. */
const BY_PRODUCTS = ['node_modules/', '__pycache__/', '.pytest_cache/', '.venv/'];

const UNTRACKED = ['ls-files', '-z', '--others', '--exclude-standard'];

/** A pattern that matches only this path. */
const patternFor = (path: string): string => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`;

async function addRules(dir: string, file: 'exclude' | 'attributes', lines: string[]): Promise<void> {
  await mkdir(join(dir, '.git', 'info'), { recursive: true });
  await appendFile(join(dir, '.git', 'info', file), lines.map((line) => `${line}\n`).join(''));
}

/** A file that was committed with CRLF before .gitattributes called it text would look changed from the start. */
async function keepLineEnds(dir: string, commit: string): Promise<void> {
  await git(dir, ['read-tree', commit]);
  const converted = ['text', 'eol=lf', 'eol=crlf'].map((attribute) => `:(attr:${attribute})`);
  const entries = await gitList(dir, ['ls-files', '-z', '--eol', '--', ...converted]);
  await git(dir, ['read-tree', '--empty']);
  const paths = entries.flatMap((entry) => /^i\/(?:crlf|mixed) [^\t]*\t(.*)/s.exec(entry)?.[1] ?? []);
  await addRules(
    dir,
    'attributes',
    paths.map((path) => `${JSON.stringify(patternFor(path))} -text`),
  );
}

/** Scaffolding tools run `git init`. Git adds such a folder as a link to a commit that nobody else has. */
async function dissolveNestedRepositories(dir: string, base: string, options: GitOptions): Promise<void> {
  const staged = await git(dir, ['diff-index', '--cached', '-z', '--diff-filter=AT', base], options);
  const links = [...staged.matchAll(/:\d+ 160000 [^\0]+\0([^\0]+\0)/g)].map(([, path]) => path);
  if (links.length > 0)
    await git(dir, ['update-index', '--force-remove', '-z', '--stdin'], {
      ...options,
      input: links.join(''),
    });
  // Each round may bring to light those that are nested deeper.
  for (const seen = new Set<string>(); ;) {
    const folders = (await gitList(dir, UNTRACKED, options)).filter(
      (path) => path.endsWith('/') && !seen.has(path),
    );
    if (folders.length === 0) return;
    for (const path of folders) {
      seen.add(path);
      await rm(join(dir, path, '.git'), { recursive: true, force: true });
    }
  }
}

async function commitPatch(dir: string, { base, data }: Patch): Promise<string> {
  await git(dir, ['read-tree', base]);
  await git(dir, ['apply', '--cached', '--whitespace=nowarn'], { input: Buffer.from(data, 'base64') });
  const tree = await git(dir, ['write-tree']);
  await git(dir, ['read-tree', '--empty']);
  return git(dir, ['commit-tree', tree, '-p', base, '-m', 'the change so far']);
}

/** What the agent's and the verifier's runners share. Their checkouts have no remote. */
export const workspaceOperations: Operations<'writeBundle' | 'checkout' | 'shell' | 'forgetSetup' | 'diff'> =
  {
    async writeBundle({ data }) {
      await appendFile(BUNDLE, data, 'base64');
      return null;
    },

    async checkout({ dir, branch, commit, patch }) {
      await git('.', ['init', '--quiet', '--template=', dir]);
      await git(dir, ['config', 'user.name', 'Molt']);
      await git(dir, ['config', 'user.email', 'molt@localhost']);
      await git(dir, ['bundle', 'unbundle', BUNDLE]);
      await rm(BUNDLE);
      await addRules(dir, 'exclude', BY_PRODUCTS);
      await keepLineEnds(dir, commit);
      const change = patch && (await commitPatch(dir, patch));
      await git(dir, ['checkout', '--quiet', '-B', branch, commit]);
      if (!change) return [];

      const failure = await git(dir, ['cherry-pick', '--no-commit', change]).then(
        () => null,
        (error: Error) => error,
      );
      const conflicts = await gitList(dir, ['diff', '--name-only', '--diff-filter=U', '-z']);
      if (failure && conflicts.length === 0) throw failure;
      await git(dir, ['add', '--all']);
      return conflicts;
    },

    shell: ({ dir, command, timeoutMs }) => shell(command, { dir, signal: AbortSignal.timeout(timeoutMs) }),

    /** Keeps what `setup` made or changed out of the patch. */
    async forgetSetup({ dir }) {
      const made = await gitList(dir, [...UNTRACKED, '--directory', '--no-empty-directory']);
      await addRules(dir, 'exclude', made.map(patternFor));
      await git(dir, ['checkout-index', '--all', '--force']);
      return null;
    },

    /** Git runs what the agent has configured, and waits on any pipe that it left, so it is nested and timed too. */
    async diff({ dir: relative, base, timeoutMs }) {
      const [dir, nest] = [resolve(relative), await openNest()];
      const options = { prefix: nest.prefix, signal: AbortSignal.timeout(timeoutMs) };
      try {
        await dissolveNestedRepositories(dir, base, options);
        await git(dir, ['add', '--all'], options);
        const args = ['diff', '--cached', '--binary', '--full-index', '--unified=3', ...PLAIN_DIFF, base];
        return (await gitBytes(dir, args, { ...options, mostBytes: LIMITS.patchBytes })).toString('base64');
      } catch (error) {
        if (error instanceof TooMuchOutput) return null;
        throw error;
      } finally {
        await nest.close();
      }
    },
  };
