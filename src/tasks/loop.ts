import { checksSummary } from './checks/summary.ts';
import type { TaskPhase } from '#core/receipt/task-record.ts';
import { Halt, type Ending } from '#core/receipt/verdict.ts';
import { Outage } from './endings.ts';
import { afterFailure } from './failure.ts';
import { agent } from './phases/agent.ts';
import { checks } from './phases/checks.ts';
import { prepare } from './phases/prepare.ts';
import { publish } from './phases/publish.ts';
import { verify } from './phases/verify.ts';
import { resultOf, type TaskFailure, type Repo } from './state.ts';
import { OperationFailed } from '#runs/runner.ts';
import type { TaskRun } from './state.ts';
import { Task, type PhaseResult } from './task.ts';

const PHASES: Record<TaskPhase, (task: Task) => Promise<PhaseResult>> = {
  prepare,
  agent,
  verify,
  publish,
  checks,
};

function summary(repo: Repo): string {
  const { url, branch, pullRequest, verifiedBy, checks } = resultOf(repo);
  const evidence = verifiedBy.length > 0 ? `passed \`${verifiedBy.join('` and `')}\`` : 'is unverified';
  return pullRequest
    ? `${pullRequest.url} ${evidence}, and ${checksSummary(checks ?? { state: 'none', checks: [] })}.`
    : `The branch ${branch} of ${url} ${evidence}. It is not on GitHub, so there is no pull request.`;
}

async function toEnding(task: Task): Promise<Ending> {
  const { run, state } = task;
  for (let phase = state.phase; phase; phase = state.phase) {
    const [current, visit] = [phase, (state.visits[phase] ?? 0) + 1];
    await run.phase(visit > 1 ? `${phase} ${visit}` : phase, async () => {
      const { next, status } = await PHASES[current](task);
      state.visits[current] = visit;
      state.phase = next;
      return status;
    });
  }
  const published = state.repos.filter(({ pushed }) => pushed.length > 0);
  if (published.length > 0) {
    const unfinished = state.cutShort ? [`It may be incomplete. ${state.cutShort.message}`] : [];
    return {
      verdict: 'PUBLISHED',
      reason: null,
      message: [...published.map(summary), ...unfinished].join(' '),
    };
  }
  const message = state.feedback
    ? 'The agent took its change back, so nothing was pushed.'
    : 'The agent changed nothing, so nothing was pushed.';
  return { verdict: 'NO_CHANGES', reason: null, message };
}

function failureOf({ state, secrets }: Task, error: unknown): TaskFailure {
  const halt =
    error instanceof OperationFailed
      ? new Halt('repo_unavailable', `Git failed in a runner: ${error.message}`)
      : error;
  if (!(halt instanceof Halt)) throw halt;
  const left = state.repos
    .filter(({ pushed }) => pushed.length > 0)
    .map(resultOf)
    .map(({ pullRequest, branch, url }) => pullRequest?.url ?? `the branch ${branch} of ${url}`)
    .filter((place) => !halt.message.includes(place));
  const message =
    halt.message + (left.length > 0 ? ` What was pushed before is in ${left.join(' and ')}.` : '');
  return { reason: halt.reason, message: secrets.hide(message), outage: halt instanceof Outage };
}

/** prepare → agent → verify → publish → checks, going back to the agent when either of its judges says no. */
export async function taskLoop(run: TaskRun): Promise<Ending> {
  const task = new Task(run, run.spec.model && (await run.proxyToken()));
  const { state } = run;
  if (!state.failure) {
    try {
      return await toEnding(task);
    } catch (error) {
      state.failure = failureOf(task, error);
      run.save();
    }
  }
  await afterFailure(task, state.failure);
  throw new Halt(state.failure.reason, state.failure.message);
}
