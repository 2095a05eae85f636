import type { RemoteCheck } from '#core/receipt/task-record.ts';
import type { GitHub } from './github.ts';
import type { GitHubName } from './remote.ts';

const PASSING = ['success', 'neutral', 'skipped'];
/** These say nothing of the code, and wait for a person to approve the check or run it again. */
const UNDECIDED = ['action_required', 'cancelled', 'stale'];
const LOG_CHARS = 4_000;
/** Fine-grained tokens may not read everything here. */
const HIDDEN = [403, 404];

export interface Report extends Omit<RemoteCheck, 'required'> {
  said: string;
  /** The GitHub Actions job behind it, whose log is where its output is. */
  job: number | null;
}

/** The checks that branch protection and rulesets require of a merge into `branch`. */
export async function requiredChecks(github: GitHub, name: GitHubName, branch: string): Promise<string[]> {
  const classic = await github.askUnless(HIDDEN, `show ${branch}`, ({ rest }) =>
    rest.repos.getBranch({ ...name, branch }),
  );
  const rules = await github.askUnless(HIDDEN, `show the rules of ${branch}`, (client) =>
    client.paginate(client.rest.repos.getBranchRules, { ...name, branch, per_page: 100 }),
  );
  return [
    ...(classic?.data.protection.required_status_checks?.contexts ?? []),
    ...(rules ?? []).flatMap((rule) =>
      rule.type === 'required_status_checks'
        ? (rule.parameters?.required_status_checks ?? []).map(({ context }) => context)
        : [],
    ),
  ];
}

/** The newest report of each check run and status on a commit. `whole` is false when the token may not see them all. */
export async function reportsOn(
  github: GitHub,
  name: GitHubName,
  ref: string,
): Promise<{ reports: Report[]; whole: boolean }> {
  const query = { ...name, ref, per_page: 100 };
  const runs = await github.askUnless(HIDDEN, 'list the checks', (client) =>
    client.paginate(client.rest.checks.listForRef, query),
  );
  const statuses = await github.askUnless(HIDDEN, 'list the statuses', (client) =>
    client.paginate(client.rest.repos.listCommitStatusesForRef, query),
  );
  // Statuses come newest first.
  const newest = new Map(statuses?.toReversed().map((status) => [status.context, status]));
  return {
    whole: Boolean(runs && statuses),
    reports: [
      ...(runs ?? []).map(({ id, name, status, conclusion, html_url, output, app }): Report => ({
        name,
        state:
          status !== 'completed' || UNDECIDED.includes(conclusion ?? '')
            ? 'pending'
            : PASSING.includes(conclusion ?? '')
              ? 'passed'
              : 'failed',
        url: html_url,
        said: [output.title, output.summary, output.text].filter(Boolean).join('\n'),
        job: app?.slug === 'github-actions' ? Number(id) : null,
      })),
      ...[...newest.values()].map(({ context, state, target_url, description }): Report => ({
        name: context,
        state: state === 'pending' ? 'pending' : state === 'success' ? 'passed' : 'failed',
        url: target_url,
        said: description ?? '',
        job: null,
      })),
    ],
  };
}

/** The part of a job's log that ends at its first error. A log may be larger than the Worker's memory. */
async function jobLog(github: GitHub, name: GitHubName, job_id: number): Promise<string | null> {
  return github.askUnless([...HIDDEN, 410], "give a job's log", async ({ rest }) => {
    const { data } = await rest.actions.downloadJobLogsForWorkflowRun({
      ...name,
      job_id,
      request: { parseSuccessResponseBody: false },
    });
    let tail = '';
    for await (const text of (data as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream())) {
      tail = tail.slice(-2 * LOG_CHARS) + text;
      const error = /##\[error\].*\n/.exec(tail);
      if (error) return tail.slice(0, error.index + error[0].length);
    }
    return tail;
  });
}

/** What a failing check has to tell the agent. */
export async function outputOf(github: GitHub, name: GitHubName, report: Report): Promise<string> {
  const log = (report.job !== null && (await jobLog(github, name, report.job))) || '';
  const untimed = log.replace(/^\S+Z /gm, '').slice(-LOG_CHARS);
  return [`## ${report.name}`, report.said.slice(0, LOG_CHARS), untimed]
    .filter(Boolean)
    .join('\n')
    .toWellFormed();
}
