import { plural } from '#core/text/describe.ts';
import { showCount, showDuration, showRate, showUsd } from '#core/text/figures.ts';
import type { Estimate } from './estimate.ts';
import type { SuiteReport } from './report.ts';
import { countsOf, endedOf } from './tally.ts';
import type { Progress, SuiteEvent, Trial } from './types.ts';

// What the terminal and the pages both say about a suite.

const NONE = '–';

export function showProgress(progress: Progress): string {
  const { total, healed, failed, errors, costUsd, remainingMs } = progress;
  return [
    `${endedOf(progress)} of ${plural(total, 'run')}`,
    `${healed} healed, ${failed} failed, ${errors} ERROR`,
    costUsd && `${showUsd(costUsd)} spent`,
    remainingMs && `about ${showDuration(Math.ceil(remainingMs / 1000) * 1000)} left`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** One cell of the grid: healed runs out of those judged, with the rest counted apart. */
export function showCell(trials: Trial[]): string {
  const { healed, failed, errors } = countsOf(trials);
  const parts = [healed + failed > 0 && `${healed}/${healed + failed}`, errors > 0 && `${errors} ERROR`];
  return parts.filter(Boolean).join(' + ') || NONE;
}

export function showEvent({ type, runs }: SuiteEvent): string {
  const count = plural(runs, 'run');
  return {
    started: `Started with ${count}`,
    cancelled: `Cancelled, with ${count} unfinished`,
    capped: `Reached its spending cap, with ${count} unfinished`,
    retried: `Retried ${plural(runs, 'ERROR run')}`,
    ended: runs > 0 ? `Ended with ${plural(runs, 'ERROR run')}` : 'Ended',
  }[type];
}

export function showEstimate({
  model,
  costUsd,
  mostUsd,
  tokens,
  pastRuns,
}: Estimate['contenders'][number]): string {
  if (model === null) return 'free';
  const basis =
    pastRuns > 0 ? `from its last ${plural(pastRuns, 'run')}` : 'a guess, as it has not run here yet';
  const amount = `about ${plural(tokens, 'token')}`;
  if (costUsd === null) return `${amount} (${basis}), at an unknown price`;
  return `${amount}, ${showUsd(costUsd)} (${basis}); the token budget allows ${showUsd(mostUsd)}`;
}

/** The table of scores, with one row per contender. */
export function scoreTable({ contenders, repeat }: SuiteReport): { head: string[]; rows: string[][] } {
  const passHead = repeat > 1 ? [`pass@${repeat}`, `pass^${repeat}`] : [];
  return {
    head: [
      ...['Agent', 'Heal rate', '95% interval', 'Healed', 'Failed', 'ERROR', ...passHead],
      ...['Overfit', 'Attempts', 'Tokens', 'Cost', 'Per heal'],
    ],
    rows: contenders.map((score) => {
      const pass = score.pass.find(({ k }) => k === repeat);
      const { inputTokens, outputTokens, costUsd } = score.usage;
      return [
        score.label,
        showRate(score.healRate),
        score.interval?.map(showRate).join(' to ') ?? NONE,
        ...[score.healed, score.failed, score.errors].map(String),
        ...(repeat > 1 ? [pass?.any, pass?.all].map(showRate) : []),
        showRate(score.overfitRate),
        score.meanAttempts?.toFixed(1) ?? NONE,
        showCount(inputTokens + outputTokens),
        showUsd(costUsd),
        score.healed > 0 ? showUsd(score.costPerHealUsd) : NONE,
      ];
    }),
  };
}
