import { Halt } from '#core/receipt/verdict.ts';
import type { ResultOf } from '#core/protocol/operations.ts';
import { branchNames } from './naming.ts';
import type { Repo } from './state.ts';
import type { Task } from './task.ts';

// To GitHub, a push to an old fork changes each workflow file that has changed upstream since. It refuses
// that to a token without the `workflow` scope, and a dry run does not show it.

const isWorkflowRefusal = (error: unknown): boolean =>
  error instanceof Halt && /refusing to allow .* workflow/.test(error.message);

/** Pushes a commit. A fork that is too old to take it is synced first, and no other: its branches are its owner's. */
export async function pushSyncing(
  { publisher, github }: Task,
  repo: Repo,
  parent: string,
  commit: string,
): Promise<ResultOf<'push'>> {
  const fork = repo.target.url !== repo.remote.url && repo.target.github;
  try {
    return await publisher.push(repo, parent, commit);
  } catch (error) {
    if (!fork || !isWorkflowRefusal(error)) throw error;
  }
  const shown = `${fork.owner}/${fork.repo}`;
  const synced = await github.askUnless([403, 404, 409, 422], `sync ${shown}`, ({ rest }) =>
    rest.repos.mergeUpstream({ ...fork, branch: repo.baseBranch }),
  );
  if (synced) return publisher.push(repo, parent, commit);
  throw new Halt(
    'repo_unavailable',
    `The fork ${shown} has older workflow files than ${repo.baseBranch}, and GitHub would not sync it. Press "Sync fork" there, or give the GitHub token the workflow scope.`,
  );
}

/** Proves that a fork that differs from the base would take the branch, by pushing the base there for a moment. */
export async function proveFork(task: Task, repo: Repo): Promise<void> {
  const { target, baseBranch, head } = repo;
  const { heads } = await task.publisher.branches(target, [baseBranch]);
  const fork = target.github;
  if (!fork || heads.get(baseBranch) === head) return;
  // The spare name is this task's alone, so no other task's branch is removed.
  const [, trial] = branchNames(task.config.prompt, task.run.id);
  await pushSyncing(task, { ...repo, branch: trial }, head, head);
  await task.github.ask(`remove the trial branch ${trial}`, ({ rest }) =>
    rest.git.deleteRef({ ...fork, ref: `heads/${trial}` }),
  );
}
