import * as z from 'zod';
import type { Assertion } from '#core/receipt/code-record.ts';
import { sameValue } from '#core/value/compare.ts';
import { clip, plural } from '#core/text/describe.ts';
import { LIMITS } from '#core/limits.ts';
import { guestValueSchema, outcomeSchema } from '#core/value/outcome.ts';
import { stopped } from './chain.ts';
import type { Family } from './step-family.ts';
import type { StepReport } from './step-protocol.ts';
import { findOpaque, toJson } from './step-values.ts';
import type { StepJob, StepResult } from './types.ts';

const reportSchema: z.ZodType<StepReport> = z.object({
  outcome: outcomeSchema,
  line: z.int().min(1).optional(),
  logs: z.string().max(LIMITS.logChars),
  checks: z
    .array(z.object({ name: z.string().max(200), actual: guestValueSchema, expected: guestValueSchema }))
    .max(LIMITS.checks),
});

/** Room in a report for its logs and an error, at six characters for each that JSON escapes. */
const TRACE_CHARS = 13 * LIMITS.logChars;

/** Decides how a step ended from its isolate's report, of which nothing is trusted. */
export function judgeReport(text: unknown, job: StepJob, family: Family, ms: number): StepResult {
  if (typeof text === 'string' && text.length > job.outputChars + TRACE_CHARS) return stopped('output', ms);
  let report: StepReport;
  try {
    report = reportSchema.parse(JSON.parse(text as string));
  } catch {
    return stopped('crash', ms);
  }
  const checks = report.checks.map(({ name, actual, expected }): Assertion => ({
    name,
    ok: sameValue(expected, actual, 0),
    actual: toJson(actual),
    expected: toJson(expected),
  }));
  const trace = { logs: report.logs || undefined, checks: checks.length > 0 ? checks : undefined };
  return { ...endingOf(report, checks, family, ms), ...trace };
}

function endingOf(
  { outcome, line }: StepReport,
  checks: Assertion[],
  family: Family,
  ms: number,
): StepResult {
  if (outcome.status === 'invalid') return stopped('crash', ms);
  // The meter is the only stop inside an isolate. Any other is the runtime's to report.
  if (outcome.status === 'stopped') return stopped(outcome.cause === 'steps' ? 'steps' : 'crash', ms);
  if (outcome.status === 'threw') {
    const [error, errorType] = [clip(outcome.message, LIMITS.logChars), clip(outcome.name, 200)];
    return { reason: family.reasonFor(error), error, errorType, line, ms };
  }

  const opaque = findOpaque(outcome.value);
  if (opaque?.what.startsWith('a value of over')) return stopped('output', ms);
  if (opaque) {
    const error = `\`result${clip(opaque.path, 200)}\` is ${clip(opaque.what, 200)}, which a step cannot return`;
    return { reason: 'runtime', error, errorType: 'TypeError', ms };
  }
  const failed = checks.filter(({ ok }) => !ok).map(({ name }) => name);
  if (failed.length === 0) return { output: outcome.value, ms };
  const error = `${failed.length} of ${plural(checks.length, 'check')} failed: ${clip(failed.join(', '), 500)}`;
  return { reason: 'verify_failed', error, ms };
}
