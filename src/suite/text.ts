import { plural } from '#core/text/describe.ts';
import type { SuiteComparison, Side } from './compare.ts';
import { gridOf } from './tally.ts';
import type { Pair, SuiteReport, Trial } from './types.ts';
import { caveatsOf, scoreTable, showCell, showDifference, showEvent, showShift } from './wording.ts';

const MOST_CAUSES = 5;
const MOST_NAMES = 10;

function table(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

function cellOf(trials: Trial[]): string {
  const reasons = new Set(trials.flatMap(({ result }) => result?.reason ?? []));
  return `${showCell(trials)}${reasons.size > 0 ? ` (${[...reasons].join(', ')})` : ''}`;
}

function errorLines({ trials, scenarios }: SuiteReport): string[] {
  const errors = trials.filter(({ result }) => result?.verdict === 'ERROR');
  return [...Map.groupBy(errors, ({ result }) => result?.message)]
    .slice(0, MOST_CAUSES)
    .map(([message, group]) => {
      const where = group.length > 1 ? plural(group.length, 'run') : scenarios[group[0]?.scenario ?? 0]?.name;
      return `ERROR in ${where}: ${message}`;
    });
}

function pairLines({ a, b, aBetterOn, bBetterOn, summary }: Pair): string[] {
  const wins = (label: string, names: string[]): string[] => {
    const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : '';
    return names.length > 0
      ? [`  "${label}" did better on ${names.slice(0, MOST_NAMES).join(', ')}${more}`]
      : [];
  };
  return [summary, ...wins(a, aBetterOn), ...wins(b, bBetterOn)];
}

function comparisonLines(comparison: SuiteComparison): string[] {
  const { pairs, differences, regressions, improvements, unchanged, unmatched } = comparison;
  const show = ({ healed, runs }: Side): string => `${healed}/${runs}`;
  return [
    `Against the earlier report: ${plural(regressions.length, 'regression')}, ${plural(improvements.length, 'improvement')}, ${unchanged} unchanged`,
    ...differences.map((difference) => `  settings differ: ${showDifference(difference)}`),
    ...pairs
      .filter(({ scenarios }) => scenarios > 0)
      .map((pair) => `  heal rate of ${pair.contender}: ${showShift(pair)}`),
    ...regressions.map(
      ({ scenario, contender, before, after, edited }) =>
        `  regressed: ${scenario}, ${show(before)} to ${show(after)} (${contender}${edited ? '; the scenario was edited' : ''})`,
    ),
    ...unmatched.map(({ name, reason }) => `  not compared: ${name}, ${reason}`),
  ];
}

/** The report for a terminal: the grid first, so that the scores are what stays on the screen. */
export function reportText(report: SuiteReport, comparison: SuiteComparison | null): string {
  const { head, rows } = scoreTable(report);
  const grid = gridOf(report).map((row, index) => [report.scenarios[index]?.name ?? '', ...row.map(cellOf)]);
  return [
    table([['Scenario', ...report.contenders.map(({ label }) => label)], ...grid]),
    table([head, ...rows]),
    report.pairs.flatMap(pairLines),
    [
      ...caveatsOf(report),
      ...report.history.filter(({ type }) => type !== 'started' && type !== 'ended').map(showEvent),
      ...errorLines(report),
    ],
    comparison ? comparisonLines(comparison) : [],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
