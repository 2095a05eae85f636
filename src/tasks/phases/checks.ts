import { setTimeout as sleep } from 'node:timers/promises';
import { clip, plural } from '#core/text/describe.ts';
import { showDuration } from '#core/text/figures.ts';
import type { ChecksResult, RemoteCheck } from '#core/receipt/task-record.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { outputOf, reportsOn, requiredChecks, type Report } from '../check-reports.ts';
import type { GitHubName } from '../remote.ts';
import type { Repo } from '../state.ts';
import type { Outcome, Task } from '../task.ts';

const MOST_REPAIRS = 3;
const MOST_OUTPUTS = 5;
/** Checks take a moment to appear after a push. */
const POLLS_FOR_A_FIRST_CHECK = 6;

/** The required checks decide. Where none is required, all that report do. */
function deciding<Check extends { name: string }>(checks: Check[], required: string[]): Check[] {
  return checks.filter(({ name }) => required.length === 0 || required.includes(name));
}

function judge(reports: Report[], required: string[], whole: boolean): ChecksResult {
  const absent = [...new Set(required)].filter((name) => !reports.some((report) => report.name === name));
  const checks: RemoteCheck[] = [
    ...reports.map(({ name, state, url }) => ({ name, state, url, required: required.includes(name) })),
    ...absent.map((name) => ({ name, state: 'pending' as const, url: null, required: true })),
  ];
  const any = (state: RemoteCheck['state'], among: { name: string; state: string }[]): boolean =>
    deciding(among, required).some((check) => check.state === state);
  if (any('failed', reports)) return { state: 'failed', checks };
  if (any('pending', whole ? checks : reports)) return { state: 'pending', checks };
  if (!whole && (absent.length > 0 || required.length === 0)) return { state: 'unreadable', checks };
  return { state: checks.length > 0 ? 'passed' : 'none', checks };
}

/** Waits for the checks on the pushed commit. Resolves to those that failed. */
async function watch(task: Task, repo: Repo, name: GitHubName): Promise<Report[]> {
  const { MOLT_CHECKS_WAIT_MS, MOLT_CHECKS_POLL_MS } = task.run.settings;
  const required = await requiredChecks(task.github, name, repo.mergeInto);
  const until = Date.now() + MOLT_CHECKS_WAIT_MS;
  for (let polls = 1; ; polls++, await sleep(MOLT_CHECKS_POLL_MS)) {
    const { reports, whole } = await reportsOn(task.github, name, repo.pushed.at(-1)?.commit ?? repo.head);
    const result = judge(reports, required, whole);
    if (result.state === 'none' && polls < POLLS_FOR_A_FIRST_CHECK && Date.now() < until) continue;
    const changed = JSON.stringify(result) !== JSON.stringify(repo.checks);
    const list = clip(result.checks.map((check) => `${check.name} ${check.state}`).join(', '), 500);
    repo.checks = result;
    if (changed) task.tell(repo, `checks: ${result.state}${list && ` (${list})`}`);
    if (result.state !== 'pending')
      return deciding(reports, required).filter(({ state }) => state === 'failed');
    if (Date.now() >= until) {
      throw new Halt(
        'checks_unfinished',
        `${repo.pullRequest?.url} is open, but its checks had not finished after ${showDuration(MOLT_CHECKS_WAIT_MS)} (${list}). Look at them there, or raise MOLT_CHECKS_WAIT_MS.`,
      );
    }
  }
}

/** Waits for each pull request's checks, and gives the output of those that fail to the agent. */
export async function checks(task: Task): Promise<Outcome> {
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
