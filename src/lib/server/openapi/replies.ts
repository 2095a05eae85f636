import * as z from 'zod';
import { CAPABILITY_IDS } from '#core/capabilities.ts';
import { CODE_RUN_TYPES } from '#core/code-record.ts';
import { REASONS, VERDICTS, type Reason } from '#core/verdict.ts';

// The fields that callers rely on. A reply may have more.

const verdict = z.enum(VERDICTS);
const reason = z.enum(Object.keys(REASONS) as Reason[]);
const kind = z.enum(['heal', 'code', 'repo']);
const usage = z.object({ inputTokens: z.int(), outputTokens: z.int(), costUsd: z.number().nullable() });

export const named = z.looseObject({ id: z.string() }).describe('Its id');

const problems = z.array(z.looseObject({ field: z.string(), message: z.string(), line: z.int().optional() }));

export const refusal = z.looseObject({ error: z.string(), problems: problems.optional() });

export const scenarioCheck = z
  .looseObject({ ok: z.boolean(), problems, mutants: z.looseObject({ total: z.int(), caught: z.int() }) })
  .describe('What is wrong with it, and how many mutants its fixtures catch');

export const runSummary = z
  .looseObject({
    id: z.string(),
    kind,
    title: z.string(),
    status: z.enum(['queued', 'running', 'ended']),
    agent: z.string(),
    model: z.string().nullable(),
    verdict: verdict.nullable(),
    reason: reason.nullable(),
    message: z.string().nullable(),
    shared: z.boolean(),
    createdAt: z.iso.datetime(),
    ms: z.int().nullable(),
  })
  .describe('The run');

export const runPage = z
  .looseObject({ runs: z.array(runSummary), next: z.string().nullable() })
  .describe("Runs, newest first. `next` is the following page's `cursor`");

export const receipt = z
  .looseObject({
    format: z.int(),
    id: z.string(),
    kind,
    verdict,
    reason: reason.nullable(),
    message: z.string(),
    createdAt: z.iso.datetime(),
    endedAt: z.iso.datetime(),
    usage,
    phases: z.array(z.looseObject({ phase: z.string(), ok: z.boolean(), ms: z.number() })),
    signature: z.looseObject({ algorithm: z.literal('Ed25519'), publicKey: z.string(), value: z.string() }),
  })
  .describe('The signed receipt, with the fields of its kind');

const trace = z.looseObject({
  logs: z.string().optional(),
  checks: z
    .array(z.object({ name: z.string(), ok: z.boolean(), actual: z.unknown(), expected: z.unknown() }))
    .optional(),
});
const step = trace.extend({
  step: z.int(),
  name: z.string().optional(),
  body: z.string(),
  capabilities: z.array(z.enum(CAPABILITY_IDS)),
  input: z.unknown().optional(),
  ms: z.number(),
});
const outcome = z.looseObject({
  ok: z.boolean(),
  result: z.unknown().optional(),
  error: z.string().optional(),
  reason: reason.optional(),
});
const findings = trace.extend({
  verdict,
  steps: z.array(step.extend({ output: z.unknown() })).optional(),
  failedStep: step
    .extend({ reason, error: z.string(), errorType: z.string().optional(), line: z.int().optional() })
    .optional(),
  repeats: z.looseObject({ ran: z.int(), passed: z.int(), failures: z.array(z.looseObject({})) }).optional(),
  generated: z.string().optional(),
});

export const runResult = findings
  .extend({ ...outcome.shape, resultId: z.string() })
  .describe('How the run ended. It has been saved under `resultId`');

export const savedResult = findings
  .extend({
    id: z.string(),
    type: z.enum(CODE_RUN_TYPES),
    createdAt: z.iso.datetime(),
    parentId: z.string().optional(),
    request: z.looseObject({}),
    outcome,
    timing: z.looseObject({ totalMs: z.number() }),
    usage,
  })
  .describe('The saved result');

/** Those that the document names, so that generated clients get one type for each. */
export const NAMED = {
  Refusal: refusal,
  Receipt: receipt,
  RunResult: runResult,
  SavedResult: savedResult,
  Run: runSummary,
};
