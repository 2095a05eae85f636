import type { Json } from './schema.ts';

/** A run of a GitHub Actions workflow. Each state is a conclusion, or a status such as `in_progress`. */
export interface WorkflowRun {
  /** The workflow's. */
  name?: string;
  event?: string;
  state: string;
  jobs?: Record<string, string>;
}

const STATUSES = ['queued', 'in_progress', 'waiting'];
const stated = (state: string) =>
  STATUSES.includes(state) ? { status: state, conclusion: null } : { status: 'completed', conclusion: state };

// Runs are given oldest first, and GitHub lists them newest first.
const idOf = (index: number): number => index + 1;
const suiteOf = (id: number): number => 500 + id;

export const workflowRunsOf = (runs: WorkflowRun[]): Json[] =>
  runs
    .map(({ name = 'CI', event = 'pull_request', state }, index) => ({
      ...{ id: idOf(index), name, event, check_suite_id: suiteOf(idOf(index)), ...stated(state) },
      workflow_id: runs.findIndex((run) => (run.name ?? 'CI') === name) + 1,
    }))
    .reverse();

export const jobsOf = (runs: WorkflowRun[], id: number): Json[] =>
  Object.entries(runs[id - 1]?.jobs ?? {}).map(([name, state], index) => ({
    ...{ id: id * 1_000 + index, name },
    ...stated(state),
  }));

/** Each job is a check run of the same id. A run with no job has none. */
export const checkRunsOf = (runs: WorkflowRun[]): Json[] =>
  workflowRunsOf(runs).flatMap(({ id }) =>
    jobsOf(runs, id).map((job) => ({
      ...job,
      app: { slug: 'github-actions' },
      check_suite: { id: suiteOf(id) },
    })),
  );
