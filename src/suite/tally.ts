import { NO_USAGE, type Usage } from '#core/agent/usage.ts';
import type { Counts, Trial } from './types.ts';

export function countsOf(trials: readonly Trial[]): Counts {
  const count = (verdict: string): number =>
    trials.filter(({ result }) => result?.verdict === verdict).length;
  return { total: trials.length, healed: count('HEALED'), failed: count('FAILED'), errors: count('ERROR') };
}

export function endedOf({ healed, failed, errors }: Counts): number {
  return healed + failed + errors;
}

/** Everything that was spent, on ERROR runs and on those that retries replaced too. */
export function usageOf(trials: readonly Trial[]): Usage {
  const total: Usage = { ...NO_USAGE };
  for (const { result, retried } of trials) {
    for (const { usage } of result ? [result, ...retried] : retried) {
      total.inputTokens += usage.inputTokens;
      total.outputTokens += usage.outputTokens;
      total.costUsd = total.costUsd === null || usage.costUsd === null ? null : total.costUsd + usage.costUsd;
    }
  }
  return total;
}

/** The trials of each scenario (rows) and contender (columns). */
export function gridOf<Cell extends Pick<Trial, 'scenario' | 'contender'>>(suite: {
  scenarios: readonly unknown[];
  contenders: readonly unknown[];
  trials: readonly Cell[];
}): Cell[][][] {
  const grid = suite.scenarios.map(() => suite.contenders.map((): Cell[] => []));
  for (const trial of suite.trials) grid[trial.scenario]?.[trial.contender]?.push(trial);
  return grid;
}
