import { clip } from '#core/text/describe.ts';
import {
  RESULTS,
  taskAnswerSchema,
  type ArgumentsOf,
  type Operation,
  type ResultOf,
  type TaskAnswer,
  type TaskCall,
} from '#core/protocol/checkout.ts';
import type { RunnerRequest } from '#core/protocol/runner-lease.ts';
import type { Activity } from '#core/protocol/runner.ts';
import type { Run } from '#runs/run.ts';
import { RunnerLink, runnerLost } from '#runs/runner-link.ts';
import type { RepoSpec, RepoState } from './state.ts';

export type RepoRun = Run<RepoSpec, RepoState>;

/** A runner could not do what it was asked. The message is the runner's. */
export class OperationFailed extends Error {}

/** How long past its own deadline a runner may take to answer. */
const GRACE_MS = 60_000;

/** The referee's end of one of a task's runners. It ends with the run at the latest. */
export class TaskRunner {
  readonly #run: RepoRun;
  readonly #link: RunnerLink<TaskCall, TaskAnswer>;

  constructor(run: RepoRun, request: RunnerRequest) {
    this.#run = run;
    this.#link = new RunnerLink<TaskCall, TaskAnswer>(run.runners, taskAnswerSchema, null, request);
    run.onEnd(() => this.close());
  }

  proxyUrl(): Promise<string> {
    return this.#link.proxyUrl();
  }

  async call<Name extends Operation>(
    operation: Name,
    args: ArgumentsOf<Name>,
    onActivity?: (activity: Activity) => void,
  ): Promise<ResultOf<Name>> {
    await this.#link.send({ operation, args });
    const deadline = Date.now() + this.#run.settings.MOLT_TASK_TIMEOUT_MS + GRACE_MS;
    while (Date.now() < deadline) {
      const answer = await this.#link.receive(deadline - Date.now());
      if (answer?.type === 'activity') onActivity?.(answer.activity);
      if (answer?.type === 'failure') throw new OperationFailed(clip(answer.message, 2_000));
      if (answer?.type !== 'result') continue;
      const result = RESULTS[operation].safeParse(answer.value);
      if (!result.success) throw runnerLost('It sent a message that is not part of the protocol.');
      return result.data as ResultOf<Name>;
    }
    throw runnerLost('It stopped answering.');
  }

  /** Ends it, with every process that it started. */
  close(): Promise<void> {
    return this.#link.close();
  }
}
