import { HIDDEN, type GitHub } from '../github.ts';
import type { GitHubName } from '../remote.ts';
import type { CheckReport } from './reports.ts';

const LOG_CHARS = 4_000;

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
export async function outputOf(github: GitHub, name: GitHubName, report: CheckReport): Promise<string> {
  const log = (report.job !== null && (await jobLog(github, name, report.job))) || '';
  const untimed = log.replace(/^\S+Z /gm, '').slice(-LOG_CHARS);
  return [`## ${report.name}`, report.said.slice(0, LOG_CHARS), untimed]
    .filter(Boolean)
    .join('\n')
    .toWellFormed();
}
