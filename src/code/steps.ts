import { capabilityOf, needsHost } from '#core/code/capabilities.ts';
import type { CodeDetails, CodeStep, FailureGroup, Repeats, StepFailure } from '#core/receipt/code-record.ts';
import type { CodeOptions } from '#core/code/request.ts';
import { ownInput } from '#core/code/result.ts';
import { clip } from '#core/text/describe.ts';
import { Halt, REASONS } from '#core/receipt/verdict.ts';
import { outage } from '#sandbox/chain.ts';
import { encodeExactly, toJson } from '#sandbox/step-values.ts';
import type { HostCallback } from '#sandbox/types.ts';
import { METHODS, type Bindings } from './capabilities.ts';
import { chainSandboxOf } from './platform.ts';

/** No repetition starts after this, so that the request is answered before clients give up on it. */
const REPEAT_FOR_MS = 120_000;

type Pass = Pick<CodeDetails, 'finished' | 'failure'>;

async function runOnce(
  bindings: Bindings,
  steps: CodeStep[],
  options: CodeOptions,
  repetition: number,
): Promise<Pass> {
  const granted = steps.flatMap(({ capabilities }) => capabilities);
  const halts: Halt[] = [];
  const host: HostCallback = async (method, args) => {
    // The sandbox has checked the step's own grants. This holds even if its process has been taken over.
    if (!granted.some((id) => id === capabilityOf(method))) throw new Error('Not granted');
    return METHODS[method as keyof typeof METHODS](bindings, method, args).catch((error) => {
      if (error instanceof Halt) halts.push(error);
      throw error;
    });
  };
  const job = {
    steps: steps.map((step) => {
      const input = ownInput(step);
      return {
        body: step.body,
        capabilities: step.capabilities,
        input: input === undefined ? input : encodeExactly(input),
      };
    }),
    depth: options.depth,
    deadlineMs: options.timeoutMs,
    repetition,
  };
  const results = await chainSandboxOf(bindings.env)
    .runChain(job, needsHost(granted) ? host : undefined)
    .catch((error) => [outage(error)]);

  const finished = results.flatMap((result) =>
    'output' in result ? [{ ...result, output: toJson(result.output, null) }] : [],
  );
  const last = results.at(-1);
  if (!last || 'output' in last) return { finished, failure: null };
  const halt = halts.find(({ message }) => last.error.includes(message));
  return { finished, failure: { step: finished.length, ...last, reason: halt?.reason ?? last.reason } };
}

function group(
  groups: Map<string, FailureGroup>,
  { step, reason, error, line }: StepFailure,
  repetition: number,
): void {
  // Errors that differ only in their numbers are nearly always the same fault.
  const key = JSON.stringify([step, reason, line, error.replace(/\d+(\.\d+)?/g, '#')]);
  const found = groups.get(key) ?? { step, reason, error: clip(error, 500), line, repetitions: [] };
  found.repetitions.push(repetition);
  groups.set(key, found);
}

/** Runs the steps as many times as was asked, one time after another. */
export async function runSteps(
  bindings: Bindings,
  steps: CodeStep[],
  options: CodeOptions,
): Promise<Pass & { repeats: Repeats | null }> {
  if (options.repeat === 1) return { ...(await runOnce(bindings, steps, options, 0)), repeats: null };
  const until = Date.now() + REPEAT_FOR_MS;
  const groups = new Map<string, FailureGroup>();
  const times: number[] = [];
  let shown: Pass = { finished: [], failure: null };
  let passed = 0;
  for (let repetition = 0; repetition < options.repeat && Date.now() < until; repetition++) {
    const pass = await runOnce(bindings, steps, options, repetition);
    const { finished, failure } = pass;
    times.push(finished.reduce((sum, { ms }) => sum + ms, failure?.ms ?? 0));
    if (!shown.failure) shown = pass;
    if (failure) group(groups, failure, repetition);
    else passed++;
    if (failure && REASONS[failure.reason].verdict === 'ERROR') break;
  }
  times.sort((a, b) => a - b);
  const repeats = {
    asked: options.repeat,
    ran: times.length,
    passed,
    medianMs: times[times.length >> 1] ?? 0,
    slowestMs: times.at(-1) ?? 0,
    failures: [...groups.values()].sort((a, b) => b.repetitions.length - a.repetitions.length),
  };
  return { ...shown, repeats };
}
