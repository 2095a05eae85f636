import { mean } from 'simple-statistics';
import { rulesOf } from '#core/receipt/receipt.ts';
import { pairsOf } from './pairs.ts';
import { healRate, passRates } from './statistics.ts';
import { countsOf, gridOf, isJudged, usageOf, withKnownCost } from './tally.ts';
import type { Score, SuiteRecord, SuiteReport, Trial } from './types.ts';

function scoreOf(cells: Trial[][], repeat: number, priced: boolean): Score {
  const trials = cells.flat();
  const counts = countsOf(trials);
  const samples = cells.map(countsOf).map(({ healed, failed }) => ({ runs: healed + failed, healed }));
  const judged = trials.filter(isJudged).map(({ result }) => result);
  const meanOf = (values: number[]): number | null => (values.length > 0 ? mean(values) : null);
  const estimate = healRate(samples);
  const usage = withKnownCost(usageOf(trials), { priced });
  return {
    ...counts,
    healRate: estimate?.rate ?? null,
    interval: estimate?.interval ?? null,
    pass: Array.from({ length: repeat }, (_, index) => passRates(samples, index + 1) ?? []).flat(),
    overfitRate: meanOf(judged.map(({ reason }) => Number(reason === 'overfit'))),
    incompleteRate: meanOf(judged.map(({ reason }) => Number(reason === 'incomplete'))),
    meanAttempts: meanOf(judged.map(({ attempts }) => attempts).filter((attempts) => attempts > 0)),
    meanMs: meanOf(judged.map(({ ms }) => ms)),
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
    rules: [...new Set(trials.filter(isJudged).map(({ result }) => rulesOf(result)))].sort((a, b) => a - b),
    contenders: contenders.map((contender, column) => ({
      ...contender,
      ...scoreOf(
        grid.map((row) => row[column] ?? []),
        plan.repeat,
        contender.priced,
      ),
    })),
    pairs: pairsOf(record),
    history,
    scenarios,
    trials,
  };
}
