import { showRate } from '#core/text/figures.ts';
import { plural } from '#core/text/describe.ts';
import type { SuiteComparison } from './compare.ts';
import type { SuiteReport } from './types.ts';

export interface GateOptions {
  minHealRate?: number;
  maxErrors?: number;
  maxRegressions?: number;
}

/** `error` means that the suite cannot answer the question, and outranks `failed`, which answers it with no. */
export interface Gate {
  outcome: 'ok' | 'failed' | 'error';
  reasons: string[];
}

export function judge(report: SuiteReport, comparison: SuiteComparison | null, options: GateOptions): Gate {
  const { minHealRate = 0, maxErrors = 0, maxRegressions = 0 } = options;
  const errors: string[] = [];
  const failures: string[] = [];

  if (report.status !== 'ended') errors.push('The suite has not ended.');
  if (report.errors > maxErrors)
    errors.push(`${plural(report.errors, 'run')} ended as ERROR, and --max-errors allows ${maxErrors}.`);
  for (const { label, healRate, healed, failed } of report.contenders) {
    if (healRate === null) errors.push(`Nothing ran to a verdict for ${label}.`);
    else if (healRate < minHealRate) {
      const rate = `${healed} of ${healed + failed} (${showRate(healRate)})`;
      failures.push(`${label} healed ${rate}, which is under --min-heal-rate ${showRate(minHealRate)}.`);
    }
  }
  for (const { label } of comparison ? report.contenders : []) {
    if (!comparison?.pairs.some((pair) => pair.label === label && pair.scenarios > 0))
      errors.push(
        `The earlier report shares no judged scenario with ${label}, so nothing was compared for it.`,
      );
  }
  if (comparison && comparison.regressions.length > maxRegressions) {
    const settings = comparison.differences.map(({ setting }) => setting).join(', ');
    const caveat = settings && `, whose settings differ (${settings})`;
    failures.push(
      `${plural(comparison.regressions.length, 'regression')} against the earlier report${caveat}.`,
    );
  }

  const outcome = errors.length > 0 ? 'error' : failures.length > 0 ? 'failed' : 'ok';
  return { outcome, reasons: [...errors, ...failures] };
}
