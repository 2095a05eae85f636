import { Halt } from '#core/receipt/verdict.ts';
import { pushSyncing } from '../fork.ts';
import { branchNames } from '../naming.ts';
import { openPullRequest } from '../pull-request.ts';
import type { Commit, Repo } from '../state.ts';
import type { PhaseResult, Task } from '../task.ts';

/** False when others have pushed to the branch since the commit was verified. */
async function push(task: Task, repo: Repo, { parent, commit }: Commit): Promise<boolean> {
  const { publisher, run } = task;
  const [, spare] = branchNames(task.config.prompt, run.id);
  // After a restart the commit must be made again. It comes out the same, so pushing it twice changes nothing.
  const again = repo.patch && (await publisher.commit(repo, parent, repo.patch));
  if (typeof again !== 'object' || again?.commit !== commit) return false;
  // A token that may bypass protection would meet no refusal from GitHub. A ruleset on all branches marks even
  // the task's own as protected, so only a branch of other people's is looked at.
  const isBase = repo.branch === repo.baseBranch && repo.target.url === repo.remote.url;
  if (isBase && (await task.github.isProtected(repo.target.github, repo.branch)))
    throw new Halt(
      'repo_unavailable',
      `${repo.branch} is now protected, so the change was not pushed. Run the task again.`,
    );
  if ((await pushSyncing(task, repo, parent, commit)) === 'pushed') return true;
  if (repo.exists) return false;
  if (repo.branch === spare)
    throw new Halt('repo_unavailable', `Someone else made the branch ${spare}. Run the task again.`);
  repo.branch = spare;
  run.save();
  return push(task, repo, repo.pending as Commit);
}

/** Pushes each verified commit, and opens or updates its pull request. */
export async function publish(task: Task): Promise<PhaseResult> {
  const { state, run } = task;
  for (const repo of state.repos) {
    const change = repo.pending;
    if (change) {
      if (!(await push(task, repo, change))) return task.overtaken('verify');
      repo.pushed.push(change);
      Object.assign(repo, { exists: true, head: change.commit, patch: null, pending: null, checks: null });
      run.save();
      task.tell(repo, `pushed ${change.commit.slice(0, 8)} to ${repo.branch}`);
    }
    if (repo.pushed.length > 0 && repo.remote.github) await openPullRequest(task, repo, repo.remote.github);
  }
  state.setbacks.verify = 0;
  return { next: 'checks' };
}
