import { XMLBuilder } from 'fast-xml-parser';
import { csvRows, type CsvCell } from '#core/text/csv.ts';
import { inert } from '#core/text/describe.ts';
import { countsOf, withKnownCost } from './tally.ts';
import type { Result, SuiteReport, Trial } from './types.ts';

/** One row per run. Those that a retry replaced have rows too, so that the costs add up to the report's. */
export function reportCsv({ scenarios, contenders, trials }: SuiteReport): string {
  function rowOf(trial: Trial, result: Result | null, runId: string | null, retries: number): CsvCell[] {
    const { name, model, label, priced = false } = contenders[trial.contender] ?? {};
    const usage = result && withKnownCost(result.usage, { priced });
    return [
      ...[scenarios[trial.scenario]?.name, name, model, trial.repeat, trial.seed],
      ...[result?.verdict, result?.reason, result?.attempts],
      ...[usage?.inputTokens, usage?.outputTokens, usage?.costUsd, result?.ms],
      ...[retries, runId, result?.message],
      ...[label, retries < trial.retried.length, usage && (usage.unreported?.requests ?? 0)],
    ];
  }
  return csvRows([
    [
      ...['scenario', 'agent', 'model', 'repeat', 'seed', 'verdict', 'reason', 'attempts'],
      ...['input_tokens', 'output_tokens', 'cost_usd', 'ms', 'retries', 'run', 'message'],
      ...['contender', 'replaced', 'unreported_requests'],
    ],
    ...trials.flatMap((trial) => [
      ...trial.retried.map((result, retries) => rowOf(trial, result, result.runId, retries)),
      rowOf(trial, trial.result, trial.runId, trial.retried.length),
    ]),
  ]);
}

/** XML cannot hold control characters, lone surrogates or the last two code points of the first plane. */
function xmlText(text: string): string {
  return inert(text)
    .toWellFormed()
    .replace(/[\ufffe\uffff]/g, '\ufffd');
}

function totalsOf(trials: Trial[]): object {
  const { total, failed, errors } = countsOf(trials);
  const ms = trials.reduce((sum, { result }) => sum + (result?.ms ?? 0), 0);
  return { '@tests': total, '@failures': failed, '@errors': errors, '@time': ms / 1_000 };
}

function outcomeOf({ result }: Trial): object {
  if (!result) return { skipped: { '@message': 'The run has not ended.' } };
  if (result.reason === null) return {};
  const detail = { '@type': result.reason, '@message': xmlText(result.message) };
  return result.verdict === 'ERROR' ? { error: detail } : { failure: detail };
}

/** One test suite per contender, and one test case per run. */
export function reportJunit(report: SuiteReport): string {
  const testsuite = report.contenders.map(({ label }, contender) => {
    const trials = report.trials.filter((trial) => trial.contender === contender);
    const testcase = trials.map((trial) => ({
      '@classname': xmlText(label),
      '@name': `${report.scenarios[trial.scenario]?.name}${report.repeat > 1 ? ` #${trial.repeat}` : ''}`,
      '@time': (trial.result?.ms ?? 0) / 1_000,
      ...outcomeOf(trial),
    }));
    return { '@name': xmlText(label), ...totalsOf(trials), testcase };
  });
  return new XMLBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
    format: true,
  }).build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: { '@name': xmlText(report.name), ...totalsOf(report.trials), testsuite },
  });
}
