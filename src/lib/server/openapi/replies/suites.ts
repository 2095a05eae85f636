import * as z from 'zod';
import { CONVERSATIONS, EDIT_FORMATS } from '#core/agent/agent.ts';
import type { SuiteSummary } from '#db/suites.ts';
import type { Estimate } from '#suite/estimate.ts';
import type { SuiteReport } from '#suite/report.ts';
import type { Progress } from '#suite/types.ts';
import { agent, next, reason, shared, time, usage, usd, verdict } from './common.ts';

const counts = z.object({ total: z.int(), healed: z.int(), failed: z.int(), errors: z.int() });
const standing = counts.extend({ status: z.enum(['draft', 'running', 'ended']), costUsd: usd });
const identity = { id: z.string(), name: z.string(), createdAt: time };
const rate = z.number().nullable().describe('From 0 to 1, without ERROR runs. Null when no run was judged');
const runId = z.string().nullable();
const result = z.object({
  verdict,
  reason: reason.nullable(),
  message: z.string(),
  attempts: z.int(),
  usage,
  ms: z.number(),
});

export const suitePage = z.object({
  suites: z.array(
    standing.extend({
      ...identity,
      contenders: z.array(z.string()),
      shared: z.boolean(),
    }) satisfies z.ZodType<SuiteSummary>,
  ),
  next,
});

export const progress = standing.extend({
  running: z.int(),
  remainingMs: z.int().nullable(),
}) satisfies z.ZodType<Progress>;

export const sharedSuite = shared.extend({ receipts: z.boolean() });

export const estimate = z.object({
  runs: z.int(),
  costUsd: usd,
  contenders: z.array(agent.extend({ tokens: z.int(), costUsd: usd, mostUsd: usd, pastRuns: z.int() })),
}) satisfies z.ZodType<Estimate>;

const score = counts.extend({
  ...agent.shape,
  priced: z.boolean(),
  healRate: rate,
  interval: z.tuple([z.number(), z.number()]).nullable(),
  pass: z.array(z.object({ k: z.int(), any: z.number(), all: z.number(), scenarios: z.int() })),
  overfitRate: rate,
  meanAttempts: z.number().nullable(),
  usage,
  costPerHealUsd: usd,
  retries: z.int(),
});

const trial = z.object({
  scenario: z.int().describe('A position in `scenarios`'),
  contender: z.int().describe('A position in `contenders`'),
  repeat: z.int(),
  seed: z.int(),
  runId,
  result: result.nullable(),
  retried: z.array(result.extend({ runId })),
});

export const report = progress
  .extend({
    format: z.literal(1),
    ...identity,
    repeat: z.int(),
    seed: z.int(),
    concurrency: z.int(),
    maxCostUsd: z.number().nullable(),
    conversation: z.enum(CONVERSATIONS),
    editFormat: z.enum(EDIT_FORMATS),
    start: z.literal('reference').nullable(),
    healRate: rate,
    contenders: z.array(score),
    history: z.array(
      z.object({
        type: z.enum(['started', 'cancelled', 'capped', 'retried', 'ended']),
        at: time,
        runs: z.int(),
      }),
    ),
    scenarios: z.array(
      z.object({ name: z.string(), version: z.int().nullable(), digest: z.string().nullable() }),
    ),
    trials: z.array(trial),
  })
  .describe('The report') satisfies z.ZodType<SuiteReport>;
