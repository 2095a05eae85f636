import { mean } from 'simple-statistics';
import type { Usage } from '#core/agent/usage.ts';
import { healRate, passRates, type PassRates } from './statistics.ts';
import { countsOf, gridOf, usageOf } from './tally.ts';
import type { Counts, Progress, SuitePlan, SuiteRecord, Trial } from './types.ts';

/** ERROR runs are in `errors` and `usage`, and in no rate. A rate is null when no run was judged. */
interface Score extends Counts {
  healRate: number | null;
  interval: [low: number, high: number] | null;
  pass: PassRates[];
  overfitRate: number | null;
  meanAttempts: number | null;
  usage: Usage;
  costPerHealUsd: number | null;
  retries: number;
}

export interface SuiteReport extends Omit<SuiteRecord, 'progress' | 'contenders'>, Progress {
  format: 1;
  healRate: number | null;
  contenders: (SuitePlan['contenders'][number] & Score)[];
}

function scoreOf(cells: Trial[][], repeat: number, priced: boolean): Score {
  const trials = cells.flat();
  const counts = countsOf(trials);
  const samples = cells.map(countsOf).map(({ healed, failed }) => ({ runs: healed + failed, healed }));
  const judged = trials.flatMap(({ result }) => (result && result.verdict !== 'ERROR' ? [result] : []));
  const meanOf = (values: number[]): number | null => (values.length > 0 ? mean(values) : null);
  const estimate = healRate(samples);
  const usage = { ...usageOf(trials), ...(!priced && { costUsd: null }) };
  return {
    ...counts,
    healRate: estimate?.rate ?? null,
    interval: estimate?.interval ?? null,
    pass: Array.from({ length: repeat }, (_, index) => passRates(samples, index + 1) ?? []).flat(),
    overfitRate: meanOf(judged.map(({ reason }) => Number(reason === 'overfit'))),
    meanAttempts: meanOf(judged.map(({ attempts }) => attempts).filter((attempts) => attempts > 0)),
    usage,
    costPerHealUsd: usage.costUsd === null || counts.healed === 0 ? null : usage.costUsd / counts.healed,
    retries: trials.reduce((count, { retried }) => count + retried.length, 0),
  };
}

export function reportOf(record: SuiteRecord): SuiteReport {
  const { progress, contenders, history, scenarios, trials, ...plan } = record;
  const grid = gridOf(record);
  const judged = progress.healed + progress.failed;
  return {
    format: 1,
    ...plan,
    ...progress,
    healRate: judged > 0 ? progress.healed / judged : null,
    contenders: contenders.map((contender, column) => ({
      ...contender,
      ...scoreOf(
        grid.map((row) => row[column] ?? []),
        plan.repeat,
        contender.priced,
      ),
    })),
    history,
    scenarios,
    trials,
  };
}
