import { mean } from 'simple-statistics';
import { plural } from '#core/text/describe.ts';
import { pairedDifference } from './statistics.ts';
import { gridOf, isJudged } from './tally.ts';
import type { Pair, SuiteRecord, Trial } from './types.ts';
import { showPoints } from './wording.ts';

/** A's heal rate minus B's on one scenario. Only repeats that both were judged on count: each has its own fault. */
function shiftOf(a: Trial[], b: Trial[]): number | null {
  const healed = ({ result }: Trial): number => Number(result?.verdict === 'HEALED');
  const others = new Map(b.filter(isJudged).map((trial) => [trial.repeat, trial]));
  const shifts = a.filter(isJudged).flatMap((trial) => {
    const other = others.get(trial.repeat);
    return other ? [healed(trial) - healed(other)] : [];
  });
  return shifts.length > 0 ? mean(shifts) : null;
}

function summaryOf({ a, b, scenarios, difference, interval, better }: Omit<Pair, 'summary'>): string {
  const both = `"${a}" and "${b}"`;
  if (difference === null || interval === null)
    return `The data cannot tell ${both} apart: no scenario has a verdict for both.`;
  // Said of whichever is ahead, so that the figures read as a lead.
  const [ahead, behind] = difference < 0 ? [b, a] : [a, b];
  const [low, high] = difference < 0 ? [-interval[1], -interval[0]] : interval;
  const lead = `${showPoints(Math.abs(difference))} points`;
  const basis = `on ${plural(scenarios, 'scenario')} (95% interval ${showPoints(low)} to ${showPoints(high)})`;
  if (better) return `"${ahead}" is better than "${behind}": ${lead} ${basis}.`;
  const seen = difference === 0 ? 'they are level' : `"${ahead}" is at ${lead}`;
  return `The data cannot tell ${both} apart: ${seen} ${basis}. More scenarios would narrow that.`;
}

/** Each two contenders, compared on the scenarios that both were judged on. */
export function pairsOf(suite: Pick<SuiteRecord, 'scenarios' | 'contenders' | 'trials'>): Pair[] {
  const grid = gridOf(suite);
  const columns = suite.contenders.map(({ label }, column) => ({ label, column }));

  function pairOf(a: (typeof columns)[number], b: typeof a): Pair {
    const shifts = suite.scenarios.flatMap(({ name }, row) => {
      const shift = shiftOf(grid[row]?.[a.column] ?? [], grid[row]?.[b.column] ?? []);
      return shift === null ? [] : [{ name, shift }];
    });
    const { difference, interval } = pairedDifference(shifts.map(({ shift }) => shift));
    const [low, high] = interval ?? [0, 0];
    const pair = {
      a: a.label,
      b: b.label,
      scenarios: shifts.length,
      difference,
      interval,
      better: low > 0 ? a.label : high < 0 ? b.label : null,
      aBetterOn: shifts.filter(({ shift }) => shift > 0).map(({ name }) => name),
      bBetterOn: shifts.filter(({ shift }) => shift < 0).map(({ name }) => name),
    };
    return { ...pair, summary: summaryOf(pair) };
  }

  return columns.flatMap((a) => columns.slice(a.column + 1).map((b) => pairOf(a, b)));
}
