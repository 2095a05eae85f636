import { messageOf } from '#core/errors.ts';
import { showCount } from '#core/text/figures.ts';
import { LIMITS } from '#core/limits.ts';
import { STOPS, type Stop } from '#core/value/outcome.ts';
import type { Value } from '#core/value/value.ts';
import type { Reason } from '#core/receipt/verdict.ts';
import type { ChainJob, StepCode, StepJob, StepResult } from './types.ts';

const STOP_REASONS: Record<Stop, Reason> = {
  steps: 'timeout',
  timeout: 'timeout',
  pending: 'timeout',
  skipped: 'timeout',
  memory: 'budget',
  output: 'budget',
  stack: 'runtime',
  crash: 'runtime',
};

export function stopped(cause: Stop, ms: number): StepResult {
  const error =
    cause === 'output'
      ? `The output is too large: a run's steps may return ${showCount(LIMITS.codeOutputChars)} characters in all`
      : `The code ${STOPS[cause]}`;
  return { reason: STOP_REASONS[cause], error, ms };
}

/** The sandbox itself was out of order, which is never the code's failure. */
export function outage(cause: unknown): StepResult {
  const error = `The sandbox is out of order (${messageOf(cause).slice(0, 300)}). See the server's log, then run it again.`;
  return { reason: 'runner_lost', error, ms: 0 };
}

/** Passes each step's output to the next, until one fails. */
export async function runChain(
  { steps, ...shared }: ChainJob,
  runStep: (step: StepJob, next?: StepCode) => Promise<StepResult>,
): Promise<StepResult[]> {
  const results: StepResult[] = [];
  let previous: Value | undefined;
  let outputChars: number = LIMITS.codeOutputChars;
  for (const [index, step] of steps.entries()) {
    const input = step.input === undefined ? previous : step.input;
    const following = steps[index + 1];
    const next = following && { body: following.body, deadlineMs: shared.deadlineMs };
    const result = await runStep({ ...shared, ...step, input, outputChars }, next).catch(outage);
    results.push(result);
    if ('reason' in result) break;
    previous = result.output;
    outputChars -= JSON.stringify([result.output, result.checks]).length;
  }
  return results;
}
