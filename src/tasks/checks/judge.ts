import type { CheckState, ChecksResult, RemoteCheck } from '#core/receipt/task-record.ts';
import { currentReports } from './current.ts';
import type { CheckReading, CheckReport } from './reports.ts';

export interface Judgement {
  result: ChecksResult;
  /** The failures that the agent is to repair. */
  failed: CheckReport[];
}

const isOver = ({ state }: { state: CheckState }): boolean => ['passed', 'failed', 'skipped'].includes(state);

/** The required checks decide. Where none is required, all that report do. */
export function judge(reading: CheckReading, required: string[]): Judgement {
  const reports = currentReports(reading);
  const absent = required.filter((name) => !reports.some((report) => report.name === name));
  const named = reports.filter(({ name }) => required.length === 0 || required.includes(name));

  // GitHub skips a job when one that it needs has not passed, and counts that as a pass. A failure also cancels
  // the rest of its matrix. A skipped matrix never gets its jobs' names, so a required one stays absent.
  const stopped = [
    ...named.filter(({ state }) => state === 'skipped' || state === 'cancelled'),
    ...reports.filter(({ state }) => state === 'skipped' && absent.length > 0),
  ];
  // A run passes in spite of a failed job only if the job is allowed to fail.
  const passedSuites = reading.runs.filter(({ state }) => state === 'passed').map(({ suite }) => suite);
  const causes = reports.filter(
    ({ state, suite }) =>
      (state === 'failed' || state === 'cancelled') &&
      suite !== undefined &&
      !passedSuites.includes(suite) &&
      stopped.some((report) => report.suite === suite),
  );
  const deciding = [...new Set([...named, ...causes])];
  const failed = deciding.filter(({ state }) => state === 'failed');

  function stateOfAll(): ChecksResult['state'] {
    if (failed.length > 0) return 'failed';
    if (!deciding.every(isOver)) return 'pending';
    if (absent.length > 0) return reading.whole || !reports.every(isOver) ? 'pending' : 'unreadable';
    if (reports.length > 0) return 'passed';
    return reading.whole ? 'none' : 'unreadable';
  }

  const checks: RemoteCheck[] = [
    ...reports.map(({ name, state, url }) => ({ name, state, url, required: required.includes(name) })),
    ...absent.map((name) => ({ name, state: 'pending' as const, url: null, required: true })),
  ];
  return { result: { state: stateOfAll(), checks, ...(!reading.whole && { partial: true }) }, failed };
}
