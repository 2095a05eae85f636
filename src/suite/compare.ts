import * as z from 'zod';
import { verdictSchema } from '#core/receipt/verdict.ts';
import { differencesOf, settingsSchema, type SettingDifference } from './differences.ts';
import { pairedDifference } from './statistics.ts';
import { gridOf } from './tally.ts';
import type { Pair } from './types.ts';

/** As much of a report as a comparison reads. */
export const comparableSchema = settingsSchema.extend({
  scenarios: z.array(z.object({ name: z.string(), digest: z.string().nullable() })),
  trials: z.array(
    z.object({
      scenario: z.int(),
      contender: z.int(),
      result: z.object({ verdict: verdictSchema }).nullable(),
    }),
  ),
});
export type Comparable = z.infer<typeof comparableSchema>;

export interface Side {
  healed: number;
  runs: number;
}

export interface RateChange {
  scenario: string;
  contender: string;
  before: Side;
  after: Side;
  /** The scenario itself differs between the two suites. */
  edited: boolean;
}

export interface SuiteComparison {
  /** Each pair of contenders, over the scenarios that both were judged on. `label` is the later one's. */
  pairs: (Pick<Pair, 'scenarios' | 'difference' | 'interval'> & {
    contender: string;
    label: string;
    before: Side;
    after: Side;
  })[];
  /** What else changed between the two suites, and may explain a regression. */
  differences: SettingDifference[];
  regressions: RateChange[];
  improvements: RateChange[];
  unchanged: number;
  /** What could not be compared, and why. */
  unmatched: { name: string; reason: string }[];
}

function sideOf(trials: Comparable['trials'] = []): Side {
  const verdicts = trials.map(({ result }) => result?.verdict);
  const healed = verdicts.filter((verdict) => verdict === 'HEALED').length;
  return { healed, runs: healed + verdicts.filter((verdict) => verdict === 'FAILED').length };
}

function totalOf(sides: Side[]): Side {
  return sides.reduce((a, b) => ({ healed: a.healed + b.healed, runs: a.runs + b.runs }), {
    healed: 0,
    runs: 0,
  });
}

const shift = ({ before, after }: RateChange): number =>
  after.healed / after.runs - before.healed / before.runs;

function onlyIn(which: string, names: string[], others: string[]): SuiteComparison['unmatched'] {
  const known = new Set(others);
  return names
    .filter((name) => !known.has(name))
    .map((name) => ({ name, reason: `only in the ${which} suite` }));
}

/** Pairs scenarios by name and contenders by label. Two suites of one contender each are always paired. */
export function compareSuites(earlier: Comparable, later: Comparable): SuiteComparison {
  const single = earlier.contenders.length === 1 && later.contenders.length === 1;
  const namesIn = ({ contenders, scenarios }: Comparable): string[] => [
    ...(single ? [] : contenders.map(({ label }) => label)),
    ...scenarios.map(({ name }) => name),
  ];
  const unmatched = [
    ...onlyIn('earlier', namesIn(earlier), namesIn(later)),
    ...onlyIn('later', namesIn(later), namesIn(earlier)),
  ];
  const [oldGrid, newGrid] = [gridOf(earlier), gridOf(later)];
  const oldRows = new Map(earlier.scenarios.map(({ name, digest }, row) => [name, { row, digest }]));
  const pairs: SuiteComparison['pairs'] = [];
  const changes: RateChange[] = [];
  const columns: [number, number][] = [];

  later.contenders.forEach(({ label }, column) => {
    const oldColumn = single ? 0 : earlier.contenders.findIndex((other) => other.label === label);
    const oldLabel = earlier.contenders[oldColumn]?.label;
    if (oldLabel === undefined) return;
    const contender = oldLabel === label ? label : `${oldLabel} → ${label}`;
    const own = later.scenarios.flatMap(({ name, digest }, row): RateChange[] => {
      const old = oldRows.get(name);
      if (!old) return [];
      const [before, after] = [sideOf(oldGrid[old.row]?.[oldColumn]), sideOf(newGrid[row]?.[column])];
      const edited = digest !== null && old.digest !== null && digest !== old.digest;
      if (before.runs > 0 && after.runs > 0) return [{ scenario: name, contender, before, after, edited }];
      const which = after.runs === 0 ? 'later' : 'earlier';
      unmatched.push({ name, reason: `no HEALED or FAILED run of ${contender} in the ${which} suite` });
      return [];
    });
    const total = (side: 'before' | 'after'): Side => totalOf(own.map((change) => change[side]));
    const sides = { before: total('before'), after: total('after') };
    pairs.push({ contender, label, scenarios: own.length, ...sides, ...pairedDifference(own.map(shift)) });
    columns.push([oldColumn, column]);
    changes.push(...own);
  });

  return {
    pairs,
    differences: differencesOf(earlier, later, columns),
    regressions: changes.filter((change) => shift(change) < 0).sort((a, b) => shift(a) - shift(b)),
    improvements: changes.filter((change) => shift(change) > 0).sort((a, b) => shift(b) - shift(a)),
    unchanged: changes.filter((change) => shift(change) === 0).length,
    unmatched,
  };
}
