import * as z from 'zod';
import { agentInfoSchema, CONVERSATIONS, EDIT_FORMATS } from '#core/agent/agent.ts';
import { usageSchema } from '#core/agent/usage.ts';
import { nextSchema } from '#core/api/fields.ts';
import { reasonSchema, verdictSchema } from '#core/receipt/verdict.ts';

// Every shape that a suite stores or answers with.

const time = z.iso.datetime();
const usd = usageSchema.shape.costUsd;
const rate = z.number().nullable().describe('From 0 to 1, without ERROR runs. Null when no run was judged');
const interval = z.tuple([z.number(), z.number()]).nullable().describe('The 95% interval');
const runId = z.string().nullable().describe('Null until it starts, and when the reader cannot open the run');
const identity = { id: z.string(), name: z.string(), createdAt: time };

/** A report can be shared, so of a prompt it holds only the digest. */
const contenderInfoSchema = agentInfoSchema.omit({ systemPrompt: true }).extend({ priced: z.boolean() });
export type ContenderInfo = z.infer<typeof contenderInfoSchema>;

/** All that may be shown of what decides a suite, but for its scenarios. */
const planSchema = z.object({
  name: z.string(),
  contenders: z.array(contenderInfoSchema),
  repeat: z.int(),
  seed: z.int(),
  concurrency: z.int(),
  maxCostUsd: z.number().nullable(),
  conversation: z.enum(CONVERSATIONS),
  editFormat: z.enum(EDIT_FORMATS).describe('For contenders that name none'),
  start: z
    .literal('reference')
    .nullable()
    .describe('`reference` skips the build wherever there is one. Null leaves it to each scenario'),
});
export type SuitePlan = z.infer<typeof planSchema>;

const scenarioSchema = z.object({
  name: z.string(),
  version: z.int().nullable(),
  // A visitor could test guesses against it.
  digest: z.string().nullable().describe('Tells whether two suites ran the same scenario. Null for visitors'),
});
export type SuiteScenario = z.infer<typeof scenarioSchema>;

/** What a suite keeps of a run, so that its totals outlive the run. */
const resultSchema = z.object({
  verdict: verdictSchema,
  reason: reasonSchema.nullable(),
  message: z.string(),
  attempts: z.int(),
  usage: usageSchema,
  ms: z.number(),
  rules: z.int().optional().describe('The version of the rules that judged it. Absent means 1'),
});
export type Result = z.infer<typeof resultSchema>;

/** One place in scenarios × contenders × repeats. */
const trialSchema = z.object({
  scenario: z.int().describe('A position in `scenarios`'),
  contender: z.int().describe('A position in `contenders`'),
  repeat: z.int().describe('Counts from 1'),
  seed: z.int(),
  runId,
  result: resultSchema.nullable(),
  retried: z.array(resultSchema.extend({ runId })).describe('The ERROR results that retries replaced'),
});
export type Trial = z.infer<typeof trialSchema>;

const eventSchema = z.object({
  type: z.enum(['started', 'cancelled', 'capped', 'retried', 'ended']),
  at: time,
  runs: z.int().describe('How many runs it concerned'),
});
export type SuiteEvent = z.infer<typeof eventSchema>;

const countsSchema = z.object({ total: z.int(), healed: z.int(), failed: z.int(), errors: z.int() });
export type Counts = z.infer<typeof countsSchema>;

const standingSchema = countsSchema.extend({
  status: z.enum(['draft', 'running', 'ended']),
  costUsd: usd,
  unreportedRequests: z.int().describe('Requests whose usage never arrived, and is not in `costUsd`'),
});
export type SuiteStatus = z.infer<typeof standingSchema>['status'];

export const progressSchema = standingSchema.extend({
  running: z.int(),
  remainingMs: z.int().nullable().describe('Null until a run has ended'),
});
export type Progress = z.infer<typeof progressSchema>;

const summarySchema = standingSchema.extend({
  ...identity,
  shared: z.boolean(),
  contenders: z.array(z.string()).describe('Their labels'),
  scores: z.array(countsSchema.pick({ healed: true, failed: true })).describe('In the order of `contenders`'),
});
export type SuiteSummary = z.infer<typeof summarySchema>;

export const suitePageSchema = z.object({ suites: z.array(summarySchema), next: nextSchema });
export type SuitePage = z.infer<typeof suitePageSchema>;

const passRatesSchema = z.object({
  k: z.int(),
  any: z.number().describe('pass@k: at least one of k runs heals'),
  all: z.number().describe('pass^k: all k runs heal'),
  scenarios: z.int().describe('Those with at least k judged runs, on which the two are estimated'),
});
export type PassRates = z.infer<typeof passRatesSchema>;

/** ERROR runs are in `errors` and `usage`, and in no rate or mean. */
const scoreSchema = countsSchema.extend({
  healRate: rate,
  interval,
  pass: z.array(passRatesSchema),
  overfitRate: rate,
  incompleteRate: rate,
  meanAttempts: z.number().nullable(),
  meanMs: z.number().nullable(),
  usage: usageSchema,
  costPerHealUsd: usd,
  retries: z.int(),
});
export type Score = z.infer<typeof scoreSchema>;

const pairSchema = z.object({
  a: z.string().describe("A contender's label"),
  b: z.string(),
  scenarios: z.int().describe('Those on which both were judged'),
  difference: z.number().nullable().describe("A's heal rate minus B's on those scenarios, from -1 to 1"),
  interval,
  better: z.string().nullable().describe('`a` or `b`, or null when the data cannot tell'),
  aBetterOn: z.array(z.string()).describe('The scenarios that A healed more often'),
  bBetterOn: z.array(z.string()),
  summary: z.string().describe('The answer in words'),
});
export type Pair = z.infer<typeof pairSchema>;

const contents = {
  history: z.array(eventSchema),
  scenarios: z.array(scenarioSchema),
  trials: z.array(trialSchema),
};

export const reportSchema = z
  .object({
    format: z.literal(1),
    ...identity,
    ...planSchema.shape,
    ...progressSchema.shape,
    healRate: rate,
    rules: z.array(z.int()).describe('The versions of the rules that judged its runs'),
    contenders: z.array(contenderInfoSchema.extend(scoreSchema.shape)),
    pairs: z.array(pairSchema).describe('Each two contenders, compared on the same scenarios'),
    ...contents,
  })
  .describe('The report');
export type SuiteReport = z.infer<typeof reportSchema>;

/** A suite as its Durable Object hands it out. It holds no fixture, source, prompt or command. */
export type SuiteRecord = SuitePlan &
  Pick<SuiteReport, keyof typeof identity | keyof typeof contents> & { progress: Progress };

export const estimateSchema = z.object({
  runs: z.int(),
  costUsd: usd,
  contenders: z.array(
    contenderInfoSchema.extend({
      tokens: z.int(),
      costUsd: usd,
      mostUsd: usd.describe('If every run spent its whole token budget on the dearest kind of token'),
      pastRuns: z.int().describe('How many earlier runs the figures rest on. With none they are a guess'),
    }),
  ),
});
export type Estimate = z.infer<typeof estimateSchema>;
