import { setTimeout as sleep } from 'node:timers/promises';
import { clip, plural } from '#core/text/describe.ts';
import { showDuration } from '#core/text/figures.ts';
import { exceptionsIn } from '../checks/summary.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { requiredChecks } from '../branch-rules.ts';
import { judge } from '../checks/judge.ts';
import { outputOf } from '../checks/output.ts';
import { CommitReports, type CheckReport } from '../checks/reports.ts';
import type { GitHubName } from '../remote.ts';
import type { Repo } from '../state.ts';
import type { PhaseResult, Task } from '../task.ts';

const MOST_REPAIRS = 3;
const MOST_OUTPUTS = 5;
/** Checks take a moment to appear after a push, and some take longer than others. */
const POLLS_FOR_CHECKS_TO_APPEAR = 6;

/** Waits for the checks on the pushed commit. Resolves to those that failed. */
async function watch(task: Task, repo: Repo, name: GitHubName): Promise<CheckReport[]> {
  const { MOLT_CHECKS_WAIT_MS, MOLT_CHECKS_POLL_MS } = task.run.settings;
  const required = await requiredChecks(task.github, name, repo.mergeInto);
  const reports = new CommitReports(task.github, name, repo.pushed.at(-1)?.commit ?? repo.head);
  const until = Date.now() + MOLT_CHECKS_WAIT_MS;
  let last = '';
  for (let polls = 1; ; polls++, await sleep(MOLT_CHECKS_POLL_MS)) {
    const { result, failed } = judge(await reports.read(), required);
    const isSteady = JSON.stringify(result) === last;
    last = JSON.stringify(result);
    const isLate = Date.now() >= until;
    // Only a list of required checks tells that no more are to come.
    const isFinal =
      result.state === 'failed' ||
      (result.state === 'passed' && required.length > 0) ||
      (result.state !== 'pending' && (isLate || (isSteady && polls >= POLLS_FOR_CHECKS_TO_APPEAR)));

    // A restart goes on watching whatever is stored as pending.
    const shown = isFinal ? result : { ...result, state: 'pending' as const };
    if (JSON.stringify(shown) !== JSON.stringify(repo.checks)) {
      const list = clip(shown.checks.map((check) => `${check.name} ${check.state}`).join(', '), 500);
      repo.checks = shown;
      task.tell(repo, `checks: ${shown.state}${list && ` (${list})`}`);
    }
    if (isFinal) return failed;
    if (isLate) {
      throw new Halt(
        'checks_unfinished',
        `${repo.pullRequest?.url} is open, but its checks had not finished after ${showDuration(MOLT_CHECKS_WAIT_MS)} (${exceptionsIn(result.checks)}). Look at them there, or raise MOLT_CHECKS_WAIT_MS.`,
      );
    }
  }
}

/** Waits for each pull request's checks, and gives the output of those that fail to the agent. */
export async function checks(task: Task): Promise<PhaseResult> {
  const { state, github, secrets } = task;
  const open = state.repos.filter(({ pullRequest }) => pullRequest);
  for (const repo of open) {
    const name = repo.remote.github;
    if (!name || (repo.checks && !['pending', 'failed'].includes(repo.checks.state))) continue;
    const failed = await watch(task, repo, name);
    if (failed.length === 0) continue;

    const outputs = await Promise.all(
      failed.slice(0, MOST_OUTPUTS).map((report) => outputOf(github, name, report)),
    );
    state.feedback = secrets.hide(
      `It was pushed, and these checks failed in ${repo.dir}:\n\n${outputs.join('\n\n')}`,
    );
    if (state.setbacks.checks++ < MOST_REPAIRS) return { next: 'agent', status: 'failed' };
    const names = clip(failed.map((report) => report.name).join(', '), 300);
    throw new Halt(
      'checks_failed',
      `${repo.pullRequest?.url} is open, but ${names} still failed after ${plural(MOST_REPAIRS, 'repair')}.`,
    );
  }
  return { next: null, status: open.length > 0 ? undefined : 'skipped' };
}
