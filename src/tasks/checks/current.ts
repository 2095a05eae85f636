import type { CheckState } from '#core/receipt/task-record.ts';
import { ACTIONS, type CheckReading, type CheckReport, type WorkflowRun } from './reports.ts';

// A commit keeps every report that was ever made on it. A workflow often runs twice, for the push and for the
// pull request or its labels, and the second run may cancel the first.

type Stated = { state: CheckState };

const gaveNoAnswer = ({ state }: Stated): boolean => state === 'cancelled' || state === 'skipped';
const isUnfinished = ({ state }: Stated): boolean => state === 'pending' || state === 'waiting';

/** The newest of each check's reports that gave an answer, or else its newest. */
function newest(reports: CheckReport[], keyOf: (report: CheckReport) => unknown[]): CheckReport[] {
  const oldestFirst = reports.toSorted((a, b) => a.id - b.id);
  const checks = Map.groupBy(oldestFirst, (report) => JSON.stringify(keyOf(report)));
  return [...checks.values()].flatMap((all) => all.findLast((one) => !gaveNoAnswer(one)) ?? all.slice(-1));
}

/** A report on a workflow run itself, where its jobs do not tell how it stands. */
function reportOn({ id, name, state, url, suite }: WorkflowRun, jobs: CheckReport[]): CheckReport[] {
  const report = { id, name, state, url, suite, said: '', source: ACTIONS, job: null };
  // Jobs that need others appear only when those have ended.
  if (isUnfinished(report)) return jobs.some(isUnfinished) ? [] : [report];
  if (state === 'cancelled') return jobs.some((job) => job.state === state) ? [] : [report];
  if (jobs.length > 0) return [];
  // A run fails with no job when its workflow file is invalid.
  return [state === 'failed' ? { ...report, state: 'unstarted' } : report];
}

/** The reports that still stand: one for each check, and one for each workflow run that has more to say. */
export function currentReports({ runs, reports }: CheckReading): CheckReport[] {
  const bySuite = new Map(runs.map((run) => [run.suite, run]));
  const runOf = ({ suite }: CheckReport): WorkflowRun | undefined => (suite ? bySuite.get(suite) : undefined);
  const othersOf = (run: WorkflowRun): WorkflowRun[] =>
    runs.filter((other) => other !== run && other.workflow === run.workflow);
  const superseded = new Set(
    runs.filter((run) => gaveNoAnswer(run) && othersOf(run).some((other) => !gaveNoAnswer(other))),
  );
  // While a run is being cancelled, the job that sums up its others fails.
  const overtaken = new Set(
    runs.filter((run) => othersOf(run).some((other) => other.id > run.id && other.state === 'pending')),
  );

  const live = reports.flatMap((report): CheckReport[] => {
    const run = runOf(report);
    if (run && superseded.has(run)) return [];
    return [
      run && overtaken.has(run) && report.state === 'failed' ? { ...report, state: 'pending' } : report,
    ];
  });
  const checks = newest(live, (report) => {
    const run = runOf(report);
    if (run) return [run.workflow, run.event, report.name];
    // Two workflows may each have a job of one name.
    return [report.source, report.source === ACTIONS && report.suite, report.name];
  });
  const isReplaced = (report: CheckReport): boolean =>
    report.state === 'cancelled' &&
    !runOf(report) &&
    checks.some((other) => other.name === report.name && !gaveNoAnswer(other));

  const jobsOf = Map.groupBy(reports, runOf);
  return [
    ...checks.filter((report) => !isReplaced(report)),
    ...runs.flatMap((run) => (superseded.has(run) ? [] : reportOn(run, jobsOf.get(run) ?? []))),
  ];
}
