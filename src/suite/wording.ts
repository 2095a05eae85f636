import { plural } from '#core/text/describe.ts';
import { showCount, showDuration, showRate, showSpent, showUsd } from '#core/text/figures.ts';
import type { SettingDifference } from './differences.ts';
import { countsOf, endedOf } from './tally.ts';
import type { Estimate, Pair, Progress, SuiteEvent, SuiteReport, Trial } from './types.ts';

// What the terminal and the pages both say about a suite.

const NONE = '–';

export function showProgress(progress: Progress): string {
  const { total, healed, failed, errors, costUsd, unreportedRequests, remainingMs } = progress;
  return [
    `${endedOf(progress)} of ${plural(total, 'run')}`,
    `${healed} healed, ${failed} failed, ${errors} ERROR`,
    costUsd && `${showSpent(costUsd, unreportedRequests > 0)} spent`,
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
  if (model === null) return costUsd === null ? 'billed by its vendor' : 'free';
  const basis =
    pastRuns > 0 ? `from its last ${plural(pastRuns, 'run')}` : 'a guess, as it has not run here yet';
  const amount = `about ${plural(tokens, 'token')}`;
  if (costUsd === null) return `${amount} (${basis}), at an unknown price`;
  return `${amount}, ${showUsd(costUsd)} (${basis}); the token budget allows ${showUsd(mostUsd)}`;
}

/** A difference between two rates, in percentage points and with its sign. */
export function showPoints(difference: number): string {
  return (100 * difference).toLocaleString('en', { maximumFractionDigits: 1, signDisplay: 'exceptZero' });
}

export function showShift({ difference, interval }: Pick<Pair, 'difference' | 'interval'>): string {
  if (difference === null || interval === null) return NONE;
  return `${showPoints(difference)} points (95% interval ${interval.map(showPoints).join(' to ')})`;
}

export const showDifference = ({ setting, before, after }: SettingDifference): string =>
  `${setting}: ${before} before, ${after} now`;

/** What a reader must know before trusting a report's figures. */
export function caveatsOf({ contenders, rules }: SuiteReport): string[] {
  const unreported = contenders.flatMap(({ label, usage: { unreported } }) => {
    if (!unreported) return [];
    const most = unreported.mostUsd ? `, at most about ${showUsd(unreported.mostUsd)}` : '';
    return `${label}: ${plural(unreported.requests, 'request')} reported no usage. That cost is unknown${most}, and is in no figure.`;
  });
  const mixed = `Versions ${rules.join(' and ')} of the verdict rules judged these runs, so their verdicts may not compare.`;
  return [...unreported, ...(rules.length > 1 ? [mixed] : [])];
}

/** The table of scores, with one row per contender. */
export function scoreTable({ contenders, repeat }: SuiteReport): { head: string[]; rows: string[][] } {
  const passHead = repeat > 1 ? [`pass@${repeat}`, `pass^${repeat}`] : [];
  return {
    head: [
      ...['Contender', 'Heal rate', '95% interval', 'Healed', 'Failed', 'ERROR', ...passHead],
      ...['Overfit', 'Incomplete', 'Attempts', 'Time per run', 'Tokens', 'Cost', 'Per heal'],
    ],
    rows: contenders.map((score) => {
      const pass = score.pass.find(({ k }) => k === repeat);
      const { inputTokens, outputTokens, costUsd, unreported } = score.usage;
      return [
        score.label,
        showRate(score.healRate),
        score.interval?.map(showRate).join(' to ') ?? NONE,
        ...[score.healed, score.failed, score.errors].map(String),
        ...(repeat > 1 ? [pass?.any, pass?.all].map(showRate) : []),
        showRate(score.overfitRate),
        showRate(score.incompleteRate),
        score.meanAttempts?.toFixed(1) ?? NONE,
        score.meanMs === null ? NONE : showDuration(score.meanMs),
        showCount(inputTokens + outputTokens),
        showSpent(costUsd, unreported !== undefined),
        score.healed > 0 ? showUsd(score.costPerHealUsd) : NONE,
      ];
    }),
  };
}
