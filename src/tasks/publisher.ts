import pRetry from 'p-retry';
import { clip } from '#core/text/describe.ts';
import { LIMITS } from '#core/limits.ts';
import {
  CHUNK_BYTES,
  type Folder,
  type GitRemote,
  type Patch,
  type ResultOf,
} from '#core/protocol/operations.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { Outage } from './endings.ts';
import { commitMessageOf } from './naming.ts';
import { githubToken, isLocal, withoutLogins, type Remote } from './remote.ts';
import type { Repo } from './state.ts';
import { OperationFailed, Runner } from '#runs/runner.ts';
import type { TaskRun } from './state.ts';

const PASSING =
  /error: (5\d\d|429)|response 5\d\d|HTTP 5\d\d|timed out|too slow|early EOF|connection reset|empty reply/i;

/** All that reaches the task's remotes. It runs git, and none of their code. */
export class Publisher {
  readonly #run: TaskRun;
  /** A restart brings a new runner, which has nothing yet. */
  readonly #fetched = new Set<string>();
  readonly #runners: Partial<Record<'github' | 'elsewhere', Runner>> = {};

  constructor(run: TaskRun) {
    this.#run = run;
  }

  /** A push to a local path runs that repository's hooks, so the token goes to a runner that has only GitHub. */
  runnerFor({ github }: Remote): Runner {
    const remotes = this.#run.spec.remotes.filter((remote) => !remote.github === !github);
    return (this.#runners[github ? 'github' : 'elsewhere'] ??= new Runner(this.#run, {
      role: 'publisher',
      hosts: remotes.flatMap((remote) => (isLocal(remote) ? [] : new URL(remote.url).host)),
      folders: remotes.filter(isLocal).map(({ url }) => url),
    }));
  }

  async branches(
    remote: Remote,
    names: string[],
  ): Promise<{ defaultBranch: string | null; heads: Map<string, string> }> {
    const { defaultBranch, heads } = await this.#reach(remote, 'read', (at) =>
      this.runnerFor(remote).call('branches', { remote: at, names }),
    );
    return { defaultBranch, heads: new Map(heads) };
  }

  /** Brings in the branch that the work goes on top of, and resolves to its newest commit. */
  async fetch({ dir, exists, remote, target, branch, baseBranch }: Repo): Promise<string> {
    const head = await this.#reach(exists ? target : remote, 'cloned', (at) =>
      this.runnerFor(remote).call('fetch', { dir, remote: at, branch: exists ? branch : baseBranch }),
    );
    this.#fetched.add(dir);
    return head;
  }

  folder({ dir, remote }: Repo, commit: string, path: string): Promise<Folder | null> {
    return this.runnerFor(remote).call('folder', { dir, commit, path });
  }

  /** The same patch and parent always give the same commit. */
  async commit(repo: Repo, parent: string, patch: Patch): Promise<ResultOf<'commit'>> {
    await this.#have(repo);
    const { spec, state } = this.#run;
    const message = commitMessageOf(spec.config);
    return this.runnerFor(repo.remote).call('commit', {
      dir: repo.dir,
      parent,
      patch,
      message,
      author: state.author,
    });
  }

  push(
    { dir, target, branch, exists }: Repo,
    parent: string,
    commit: string,
    dryRun = false,
  ): Promise<ResultOf<'push'>> {
    return this.#reach(target, 'pushed to', (remote) =>
      this.runnerFor(target).call('push', {
        dir,
        remote,
        branch,
        commit,
        expected: exists ? parent : null,
        dryRun,
      }),
    );
  }

  /** Checks a commit out in another runner, with `patch` on top. Resolves to the files in conflict. */
  async handOver(to: Runner, repo: Repo, commit: string, patch: Patch | null): Promise<string[]> {
    const { dir, branch } = repo;
    await this.#have(repo);
    const from = this.runnerFor(repo.remote);
    const size = await from.call('bundle', { dir, commits: patch ? [commit, patch.base] : [commit] });
    if (size > LIMITS.repoBytes)
      throw new Halt(
        'repo_unavailable',
        `${withoutLogins(repo.remote.url)} is over ${LIMITS.repoBytes / 1e9} GB.`,
      );
    for (let offset = 0; offset < size; offset += CHUNK_BYTES)
      await to.call('writeBundle', { data: await from.call('readBundle', { offset }) });
    return to.call('checkout', { dir, branch, commit, patch });
  }

  async #have(repo: Repo): Promise<void> {
    if (!this.#fetched.has(repo.dir)) await this.fetch(repo);
  }

  async #reach<T>(
    { url, github }: Remote,
    verb: string,
    work: (remote: GitRemote) => Promise<T>,
  ): Promise<T> {
    const attempt = (): Promise<T> =>
      work({ url, token: github ? githubToken(this.#run.settings) : undefined }).catch((error) => {
        if (!(error instanceof OperationFailed)) throw error;
        const message = `${withoutLogins(url)} could not be ${verb} (${clip(error.message.replace(/\s+/g, ' '), 600)}).`;
        if (PASSING.test(error.message)) throw new Outage(message);
        throw new Halt('repo_unavailable', `${message} Check the address, and the right to write there.`);
      });
    return pRetry(attempt, {
      retries: 2,
      minTimeout: 500,
      shouldRetry: ({ error }) => error instanceof Outage,
    });
  }
}
