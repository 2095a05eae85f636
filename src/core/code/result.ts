import * as z from 'zod';
import { usageSchema } from '../agent/usage.ts';
import { CODE_RUN_TYPES, TEMPLATE, type CodeDetails, type CodeStep } from '../receipt/code-record.ts';
import { codeStepSchema, repeatsSchema, stepFailureSchema, stepTraceSchema } from '../receipt/code-record.ts';
import type { Envelope } from '../receipt/envelope.ts';
import { reasonSchema, verdictSchema } from '../receipt/verdict.ts';
import { guestValueSchema } from '../value/outcome.ts';
import type { Value } from '../value/value.ts';

// Lab's replies and saved results, as views of a receipt.

export type CodeReceipt = Envelope & CodeDetails;

const stepRunSchema = codeStepSchema.omit({ props: true });

const stepRecordSchema = stepRunSchema.extend({
  ...stepTraceSchema.shape,
  step: z.int(),
  output: guestValueSchema,
});
export type StepRecord = z.infer<typeof stepRecordSchema>;

const failedStepSchema = stepRunSchema.extend(stepFailureSchema.shape);
export type FailedStep = z.infer<typeof failedStepSchema>;

const codeOutcomeSchema = z.discriminatedUnion('ok', [
  z.object({ ok: z.literal(true), result: guestValueSchema }),
  z.object({ ok: z.literal(false), error: z.string(), reason: reasonSchema }),
]);
type CodeOutcome = z.infer<typeof codeOutcomeSchema>;

const findingsSchema = z.object({
  verdict: verdictSchema,
  steps: z.array(stepRecordSchema).optional().describe('For a chain, the steps that finished'),
  failedStep: failedStepSchema.optional(),
  logs: stepTraceSchema.shape.logs.describe('For a run of one body'),
  checks: stepTraceSchema.shape.checks,
  repeats: repeatsSchema.optional(),
  generated: z.string().optional(),
  raw: z.string().optional().describe("The model's reply, when nothing could be used of it"),
});
type Findings = z.infer<typeof findingsSchema>;

const timesSchema = z.object({ generateMs: z.number().optional(), runMs: z.number().optional() });

export const runResultSchema = codeOutcomeSchema
  .and(findingsSchema.extend({ resultId: z.string(), ...timesSchema.shape }))
  .describe('How the run ended. It has been saved under `resultId`');
export type RunResult = z.infer<typeof runResultSchema>;

export const savedResultSchema = findingsSchema
  .extend({
    id: z.string(),
    type: z.enum(CODE_RUN_TYPES),
    createdAt: z.iso.datetime(),
    parentId: z.string().optional(),
    request: codeStepSchema
      .extend({ steps: z.array(codeStepSchema), depth: z.int(), mode: z.string(), prompt: z.string() })
      .partial(),
    outcome: codeOutcomeSchema,
    timing: timesSchema.extend({ totalMs: z.number() }),
    usage: usageSchema,
  })
  .describe('The saved result');
export type SavedResult = z.infer<typeof savedResultSchema>;

/** What a step was given in place of the previous output, if anything. */
export function ownInput({ input, props }: CodeStep): Value | undefined {
  return input === undefined ? props : input;
}

function stepAt({ steps, finished }: CodeDetails, index: number): Omit<CodeStep, 'props'> {
  const step = steps[index] as CodeStep;
  const { props, ...rest } = step;
  const own = ownInput(step);
  return { ...rest, input: own === undefined ? finished[index - 1]?.output : own };
}

export function stepRecords(run: CodeDetails): StepRecord[] {
  return run.finished.map((trace, step) => ({ step, ...stepAt(run, step), ...trace }));
}

export function failedStepOf(run: CodeDetails): FailedStep | undefined {
  return run.failure ? { ...stepAt(run, run.failure.step), ...run.failure } : undefined;
}

function outcomeOf({ reason, message, failure, finished, generation }: CodeReceipt): CodeOutcome {
  if (reason) return { ok: false, error: failure?.error ?? message, reason };
  const parsed = generation?.mode === 'json' && generation.generated;
  return { ok: true, result: parsed ? JSON.parse(parsed) : (finished.at(-1)?.output ?? null) };
}

function findingsOf(receipt: CodeReceipt): Findings {
  const { verdict, type, finished, failure, repeats, generation } = receipt;
  const { logs, checks } = failure ?? finished[0] ?? {};
  return {
    verdict,
    ...(type === 'chain' ? { steps: stepRecords(receipt) } : { logs, checks }),
    failedStep: failedStepOf(receipt),
    repeats: repeats ?? undefined,
    generated: generation?.generated,
    raw: verdict !== 'OK' && !failure ? generation?.raw : undefined,
  };
}

function generationTimes({ generation, phases }: CodeReceipt): z.infer<typeof timesSchema> {
  const runMs = phases.find(({ phase }) => phase === 'run')?.ms ?? 0;
  return generation ? { generateMs: generation.ms, runMs } : {};
}

function requestOf({ type, steps, depth, generation }: CodeDetails): SavedResult['request'] {
  if (generation) {
    const { mode, prompt, capabilities, input } = generation;
    return { mode, template: TEMPLATE, prompt, capabilities, input };
  }
  if (type === 'chain') return { steps };
  return { ...steps[0], depth: type === 'spawn' ? depth : undefined };
}

export function runResultOf(receipt: CodeReceipt): RunResult {
  return { ...outcomeOf(receipt), resultId: receipt.id, ...findingsOf(receipt), ...generationTimes(receipt) };
}

export function savedResultOf(receipt: CodeReceipt): SavedResult {
  const { id, type, createdAt, endedAt, parentId, usage } = receipt;
  return {
    id,
    type,
    createdAt,
    parentId: parentId ?? undefined,
    request: requestOf(receipt),
    outcome: outcomeOf(receipt),
    ...findingsOf(receipt),
    timing: { totalMs: Date.parse(endedAt) - Date.parse(createdAt), ...generationTimes(receipt) },
    usage,
  };
}
