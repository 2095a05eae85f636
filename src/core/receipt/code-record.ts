import * as z from 'zod';
import { CAPABILITY_IDS, type Capability } from '../code/capabilities.ts';
import { guestValueSchema } from '../value/outcome.ts';
import type { Value } from '../value/value.ts';
import { reasonSchema } from './verdict.ts';

export const TEMPLATE = 'guest@v1';

export const CODE_RUN_TYPES = ['sandbox', 'kv', 'chain', 'spawn', 'generate'] as const;
export type CodeRunType = (typeof CODE_RUN_TYPES)[number];

/** A step as it was asked for. */
export const codeStepSchema = z.object({
  name: z.string().optional(),
  template: z.literal(TEMPLATE),
  body: z.string(),
  capabilities: z.array(z.enum(CAPABILITY_IDS)),
  input: guestValueSchema.optional(),
  props: guestValueSchema.optional(),
});
export type CodeStep = z.infer<typeof codeStepSchema>;

const assertionSchema = z.object({
  name: z.string(),
  ok: z.boolean(),
  actual: guestValueSchema,
  expected: guestValueSchema,
});
export type Assertion = z.infer<typeof assertionSchema>;

/** What a step left behind, however it ended. */
export const stepTraceSchema = z.object({
  ms: z.number(),
  logs: z.string().optional(),
  checks: z.array(assertionSchema).optional(),
});
export type StepTrace = z.infer<typeof stepTraceSchema>;

export const stepFailureSchema = stepTraceSchema.extend({
  step: z.int().describe('Its position, from 0'),
  reason: reasonSchema,
  error: z.string(),
  errorType: z
    .string()
    .optional()
    .describe("The error's name, or the type of a thrown value that is no error"),
  line: z.int().optional().describe("In the step's body, from 1"),
});
export type StepFailure = z.infer<typeof stepFailureSchema>;

/** Repetitions that failed in the same way. */
const failureGroupSchema = stepFailureSchema
  .pick({ step: true, reason: true, error: true, line: true })
  .extend({ repetitions: z.array(z.int()) });
export type FailureGroup = z.infer<typeof failureGroupSchema>;

export const repeatsSchema = z.object({
  asked: z.int(),
  ran: z.int(),
  passed: z.int(),
  medianMs: z.number(),
  slowestMs: z.number(),
  failures: z.array(failureGroupSchema),
});
export type Repeats = z.infer<typeof repeatsSchema>;

export interface Generation {
  mode: 'code' | 'json';
  prompt: string;
  capabilities: Capability[];
  input?: Value;
  /** The model's reply, and what was taken from it. Both are absent when there was no reply. */
  raw?: string;
  generated?: string;
  ms: number;
}

/** What a code run adds to the receipt's envelope. */
export interface CodeDetails {
  kind: 'code';
  type: CodeRunType;
  title: string;
  /** The run that this one was forked from. */
  parentId: string | null;
  /** `provider/id`, when a model was asked. */
  model: string | null;
  depth: number;
  timeoutMs: number;
  steps: CodeStep[];
  /** One for each step that finished. In a repeated run, those of the first failure, or else of the last run. */
  finished: (StepTrace & { output: Value })[];
  failure: StepFailure | null;
  repeats: Repeats | null;
  generation: Generation | null;
}
