import { open, stat } from 'node:fs/promises';
import { messageOf } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { CHUNK_BYTES, type GitRemote, type Operations } from '#core/protocol/operations.ts';
import type { FileChange } from '#core/receipt/task-record.ts';
import { BUNDLE, git, gitList, PLAIN_DIFF, TooMuchOutput, type GitOptions } from './git.ts';

// The publisher's repositories are bare, and a patch is applied to an index. No file of theirs is ever on disk to run.

const MANIFESTS = ['package.json', 'Makefile', 'pyproject.toml'];
const MANIFEST_BYTES = 1_000_000;
const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted' };

/** The token goes in a header for this one address, so it is in no file, no argument and no message. */
function access({ url, token }: GitRemote): GitOptions {
  const login = Buffer.from(`x-access-token:${token}`).toString('base64');
  return {
    env: {
      GIT_ALLOW_PROTOCOL: 'https:http:file',
      GIT_HTTP_LOW_SPEED_LIMIT: '1',
      GIT_HTTP_LOW_SPEED_TIME: '120',
      ...(token && {
        GIT_CONFIG_COUNT: '2',
        GIT_CONFIG_KEY_0: `http.${url}.extraHeader`,
        GIT_CONFIG_VALUE_0: `Authorization: Basic ${login}`,
        GIT_CONFIG_KEY_1: 'http.followRedirects',
        GIT_CONFIG_VALUE_1: 'false',
      }),
    },
  };
}

async function changesIn(dir: string, parent: string, commit: string): Promise<FileChange[]> {
  const fields = await gitList(dir, ['diff', ...PLAIN_DIFF, '--name-status', '-z', parent, commit]);
  return fields.flatMap((letter, index) =>
    index % 2 === 0 ? { status: STATUSES[letter] ?? 'modified', path: fields[index + 1] ?? '' } : [],
  );
}

export const publisherOperations: Operations<
  'branches' | 'fetch' | 'folder' | 'commit' | 'push' | 'bundle' | 'readBundle'
> = {
  async branches({ remote, names }) {
    const refs = ['HEAD', ...names.map((name) => `refs/heads/${name}`)];
    const listing = await git('.', ['ls-remote', '--symref', '--', remote.url, ...refs], access(remote));
    // A push to an alias moves the branch behind it, which may be the default.
    const aliases = [...listing.matchAll(/^ref: .+\trefs\/heads\/(.+)$/gm)].map(([, name]) => name);
    return {
      defaultBranch: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] ?? null,
      heads: [...listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)]
        .map(([, sha = '', name = '']): [string, string] => [name, sha])
        .filter(([name]) => !aliases.includes(name)),
    };
  },

  async fetch({ dir, remote, branch }) {
    await git('.', ['init', '--quiet', '--bare', '--template=', dir]);
    const refspec = `+refs/heads/${branch}:refs/molt/tip`;
    await git(dir, ['fetch', '--quiet', '--no-tags', '--', remote.url, refspec], access(remote));
    return git(dir, ['rev-parse', 'refs/molt/tip']);
  },

  async folder({ dir, commit, path }) {
    const prefix = `${commit}:${path === '.' ? '' : `${path}/`}`;
    const names = await gitList(dir, ['ls-tree', '-z', '--name-only', prefix]).catch(() => null);
    if (!names) return null;
    const texts: Record<string, string> = {};
    for (const name of MANIFESTS.filter((manifest) => names.includes(manifest))) {
      const read = git(dir, ['cat-file', 'blob', prefix + name], { mostBytes: MANIFEST_BYTES });
      texts[name] = await read.catch(() => '');
    }
    return { names, texts };
  },

  async commit({ dir, parent, patch, message, author: { name, email, date } }) {
    await git(dir, ['read-tree', parent]);
    try {
      const input = Buffer.from(patch.data, 'base64');
      await git(dir, ['apply', '--cached', '--3way', '--whitespace=nowarn'], { input });
    } catch (error) {
      if (patch.base === parent) throw error;
      return 'conflict';
    }
    const env = Object.fromEntries(
      ['GIT_AUTHOR', 'GIT_COMMITTER'].flatMap((who) => [
        [`${who}_NAME`, name],
        [`${who}_EMAIL`, email],
        [`${who}_DATE`, date],
      ]),
    );
    const tree = await git(dir, ['write-tree']);
    const commit = await git(dir, ['commit-tree', tree, '-p', parent], { input: `${message}\n`, env });
    try {
      // A patch's binary parts are compressed, so it is this diff that can be searched.
      const diff = await git(dir, ['diff', ...PLAIN_DIFF, '--text', parent, commit], {
        mostBytes: 2 * LIMITS.patchBytes,
      });
      return { commit, files: await changesIn(dir, parent, commit), diff };
    } catch (error) {
      if (error instanceof TooMuchOutput) return 'too_large';
      throw error;
    }
  },

  async push({ dir, remote, branch, commit, expected, dryRun }) {
    const ref = `refs/heads/${branch}`;
    // The commit always descends from `expected`, so the lease only ever allows a fast-forward.
    const flags = [
      '--porcelain',
      `--force-with-lease=${ref}:${expected ?? ''}`,
      ...(dryRun ? ['--dry-run'] : []),
    ];
    try {
      await git(dir, ['push', ...flags, '--', remote.url, `${commit}:${ref}`], access(remote));
      return 'pushed';
    } catch (error) {
      if (/^!\t.*\(stale info\)$/m.test(messageOf(error))) return 'moved';
      throw error;
    }
  },

  async bundle({ dir, commits }) {
    const refs = commits.map((_, index) => `refs/molt/bundled-${index}`);
    const input = refs.map((ref, index) => `update ${ref} ${commits[index]}\n`).join('');
    await git(dir, ['update-ref', '--stdin'], { input });
    await git(dir, ['bundle', 'create', '--quiet', BUNDLE, ...refs]);
    return (await stat(BUNDLE)).size;
  },

  async readBundle({ offset }) {
    const file = await open(BUNDLE);
    const { buffer, bytesRead } = await file
      .read(Buffer.alloc(CHUNK_BYTES), { position: offset })
      .finally(() => file.close());
    return buffer.toString('base64', 0, bytesRead);
  },
};
