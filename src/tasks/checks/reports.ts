import type { Octokit } from '@octokit/rest';
import pMap from 'p-map';
import type { CheckState } from '#core/receipt/task-record.ts';
import { HIDDEN, type GitHub } from '../github.ts';
import type { GitHubName } from '../remote.ts';

/** One run of a GitHub Actions workflow. It exists before its jobs do, and may never get any. */
export interface WorkflowRun {
  id: number;
  workflow: number;
  suite: number | undefined;
  event: string;
  name: string;
  state: CheckState;
  url: string;
}

/** What one check run, job or status says of a commit. */
export interface CheckReport {
  /** Of two reports from one source, the newer has the larger id. */
  id: number;
  name: string;
  state: CheckState;
  url: string | null;
  said: string;
  /** The app that reported it, or `status`. */
  source: string;
  /** Checks that ran together, as the jobs of one workflow run do, share a suite. */
  suite: number | undefined;
  /** The GitHub Actions job behind it, whose log is where its output is. */
  job: number | null;
}

export interface CheckReading {
  runs: WorkflowRun[];
  reports: CheckReport[];
  /** False when the token may not see every check. */
  whole: boolean;
}

export const ACTIONS = 'github-actions';

const CONCLUSIONS: Record<string, CheckState> = {
  success: 'passed',
  neutral: 'passed',
  skipped: 'skipped',
  cancelled: 'cancelled',
  stale: 'cancelled',
  action_required: 'waiting',
  startup_failure: 'unstarted',
};
const STATUSES: Record<string, CheckState> = { success: 'passed', pending: 'pending' };

function stateOf({ status, conclusion }: { status: string | null; conclusion: string | null }): CheckState {
  if (status === 'completed') return CONCLUSIONS[conclusion ?? ''] ?? 'failed';
  return status === 'waiting' || status === 'action_required' ? 'waiting' : 'pending';
}

/** Reads all that GitHub has on one commit, as often as it is asked. */
export class CommitReports {
  readonly #github: GitHub;
  readonly #name: GitHubName;
  readonly #ref: string;
  /** A refusal counts against the rate limit, so what was refused once is not asked for again. */
  readonly #refused = new Set<string>();

  constructor(github: GitHub, name: GitHubName, commit: string) {
    this.#github = github;
    this.#name = name;
    this.#ref = commit;
  }

  async read(): Promise<CheckReading> {
    // Runs are read first, so that one that has ended has all of its jobs among the reports.
    const runs = await this.#workflowRuns();
    const checkRuns = await this.#checkRuns();
    // A fine-grained token cannot be given the right to read check runs, but it can read jobs.
    const jobs = checkRuns ? [] : await pMap(runs, (run) => this.#jobs(run), { concurrency: 1 });
    const statuses = await this.#statuses();
    return {
      runs,
      reports: [...(checkRuns ?? jobs.flat()), ...(statuses ?? [])],
      whole: Boolean(checkRuns && statuses),
    };
  }

  async #list<T>(what: string, request: (client: Octokit) => Promise<T[]>): Promise<T[] | null> {
    if (this.#refused.has(what)) return null;
    const items = await this.#github.askUnless(HIDDEN, `list ${what}`, request);
    if (!items) this.#refused.add(what);
    return items;
  }

  async #workflowRuns(): Promise<WorkflowRun[]> {
    const query = { ...this.#name, head_sha: this.#ref, per_page: 100 };
    const runs = await this.#list('the workflow runs', ({ paginate, rest }) =>
      paginate(rest.actions.listWorkflowRunsForRepo, query),
    );
    return (runs ?? []).map((run) => ({
      id: Number(run.id),
      workflow: run.workflow_id,
      suite: run.check_suite_id,
      event: run.event,
      name: run.name || run.path,
      state: stateOf(run),
      url: run.html_url,
    }));
  }

  async #checkRuns(): Promise<CheckReport[] | undefined> {
    const query = { ...this.#name, ref: this.#ref, per_page: 100 };
    const checks = await this.#list('the checks', ({ paginate, rest }) =>
      paginate(rest.checks.listForRef, query),
    );
    return checks?.map((check) => ({
      id: Number(check.id),
      name: check.name,
      state: stateOf(check),
      url: check.html_url,
      said: [check.output.title, check.output.summary, check.output.text].filter(Boolean).join('\n'),
      source: check.app?.slug ?? 'app',
      suite: check.check_suite?.id,
      job: check.app?.slug === ACTIONS ? Number(check.id) : null,
    }));
  }

  async #jobs({ id, suite }: WorkflowRun): Promise<CheckReport[]> {
    const query = { ...this.#name, run_id: id, per_page: 100 };
    const jobs = await this.#list(`the jobs of workflow run ${id}`, ({ paginate, rest }) =>
      paginate(rest.actions.listJobsForWorkflowRun, query),
    );
    return (jobs ?? []).map((job) => ({
      id: Number(job.id),
      name: job.name,
      state: stateOf(job),
      url: job.html_url,
      said: '',
      source: ACTIONS,
      suite,
      job: Number(job.id),
    }));
  }

  async #statuses(): Promise<CheckReport[] | undefined> {
    const query = { ...this.#name, ref: this.#ref, per_page: 100 };
    const statuses = await this.#list('the statuses', ({ paginate, rest }) =>
      paginate(rest.repos.listCommitStatusesForRef, query),
    );
    // Statuses come newest first.
    return statuses?.toReversed().map(({ context, state, target_url, description }, id) => ({
      id,
      name: context,
      state: STATUSES[state] ?? 'failed',
      url: target_url,
      said: description ?? '',
      source: 'status',
      suite: undefined,
      job: null,
    }));
  }
}
