import { sumUsage, type Usage } from '#core/agent/usage.ts';
import type { ContenderInfo, Counts, Result, Trial } from './types.ts';

export function countsOf(trials: readonly Trial[]): Counts {
  const count = (verdict: string): number =>
    trials.filter(({ result }) => result?.verdict === verdict).length;
  return { total: trials.length, healed: count('HEALED'), failed: count('FAILED'), errors: count('ERROR') };
}

export function isJudged(trial: Trial): trial is Trial & { result: Result } {
  return trial.result !== null && trial.result.verdict !== 'ERROR';
}

export function endedOf({ healed, failed, errors }: Counts): number {
  return healed + failed + errors;
}

/** Everything that was spent, on ERROR runs and on those that retries replaced too. */
export function usageOf(trials: readonly Trial[]): Usage {
  return sumUsage(
    trials
      .flatMap(({ result, retried }) => [...retried, ...(result ? [result] : [])])
      .map(({ usage }) => usage),
  );
}

/** Without a price, a cost is known only if a gateway said what it billed. */
export function withKnownCost(usage: Usage, { priced }: Pick<ContenderInfo, 'priced'>): Usage {
  return priced ? usage : { ...usage, costUsd: usage.costUsd || null };
}

/** Each contender's counts and usage. */
export function standingsOf(contenders: ContenderInfo[], trials: Trial[]): (Counts & { usage: Usage })[] {
  return contenders.map((info, column) => {
    const own = trials.filter(({ contender }) => contender === column);
    return { ...countsOf(own), usage: withKnownCost(usageOf(own), info) };
  });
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
