import * as z from 'zod';
import { CAPABILITY_IDS } from '#core/code/capabilities.ts';
import { CODE_RUN_TYPES } from '#core/receipt/code-record.ts';
import type { Catalog } from '#core/code/result.ts';
import { ok, reason, time, usage, verdict } from './common.ts';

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
    createdAt: time,
    parentId: z.string().optional(),
    request: z.looseObject({}),
    outcome,
    timing: z.looseObject({ totalMs: z.number() }),
    usage,
  })
  .describe('The saved result');

const text = z.string();

export const catalog = z.object({
  version: text,
  capabilities: z.array(
    z.object({ id: z.enum(CAPABILITY_IDS), binding: text, summary: text, llmHint: text }),
  ),
  templates: z.array(z.object({ id: text, summary: text })),
  execute: z.record(
    z.enum(CODE_RUN_TYPES),
    z.object({ method: text, path: text, summary: text, body: z.record(text, text) }),
  ),
  result: z.object({ get: text, getJson: text, note: text }),
  seed: z.object({ method: text, path: text, note: text }),
}) satisfies z.ZodType<Catalog>;

export const seeded = ok.extend({ seeded: z.int() });
