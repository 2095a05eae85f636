import * as z from 'zod';
import { contenderSchema } from '../agent/contender.ts';
import { CONVERSATIONS } from '../agent/agent.ts';
import type { RunKind } from '../receipt/receipt.ts';
import { reasonSchema, verdictSchema, type Reason } from '../receipt/verdict.ts';
import { contenderChoiceSchema } from './contenders.ts';
import { nextSchema } from './fields.ts';

/** How to run a scenario. */
export const runOptionsSchema = contenderSchema.extend({
  seed: z
    .int()
    .min(0)
    .max(2 ** 32 - 1)
    .optional(),
  conversation: z.enum(CONVERSATIONS).optional(),
});
export type RunOptions = z.infer<typeof runOptionsSchema>;

export const runRequestSchema = runOptionsSchema.extend({
  saved: contenderChoiceSchema.shape.saved,
  scenario: z.union([z.string(), z.looseObject({})], {
    error: 'must be a scenario, or the name of a saved one',
  }),
});
export type RunRequest = z.infer<typeof runRequestSchema>;

export const RUN_KINDS = ['heal', 'code', 'repo'] as const satisfies RunKind[];

const moment = z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
  error: 'must be a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z',
});

/** The filters that take a name. */
export const TEXT_FILTERS = ['scenario', 'contender', 'model', 'suite'] as const;
export type TextFilter = (typeof TEXT_FILTERS)[number];

export const runFilterSchema = z.object({
  q: z.string().max(200).optional(),
  verdict: z.string().toUpperCase().pipe(verdictSchema).optional(),
  reason: reasonSchema.optional(),
  kind: z.enum(RUN_KINDS).optional(),
  /** A run's whole title, which for a heal run is its scenario's name. */
  scenario: z.string().max(500).optional(),
  /** As a run's `contender` has it. */
  contender: z.string().max(500).optional(),
  /** `provider/id`, or `none` for runs without a model. */
  model: z.string().max(300).optional(),
  fault: z.string().max(100).optional(),
  suite: z.string().max(100).optional(),
  /** Both ends are included. A date is a whole day in UTC. */
  from: moment.optional(),
  to: moment.optional(),
  /** Lets the text filters match part of a name, where no run has the whole of it. */
  partial: z.enum(['1', 'true']).optional(),
  cursor: z
    .string()
    .regex(/^(\d{1,15}|[A-Za-z0-9]{20,100})$/, { error: 'must be the `next` of an earlier page' })
    .optional(),
});
export type RunFilter = z.infer<typeof runFilterSchema>;

export const runExportSchema = runFilterSchema
  .omit({ cursor: true })
  .extend({ format: z.enum(['csv', 'json']).default('csv') });

/** A run as lists show it. */
export const runSummarySchema = z
  .object({
    id: z.string(),
    kind: z.enum(RUN_KINDS),
    title: z.string(),
    status: z.enum(['queued', 'running', 'ended']),
    agent: z.string(),
    model: z.string().nullable(),
    contender: z
      .string()
      .nullable()
      .describe('The agent, the model and whatever else sets the contender apart. Null for a code run'),
    verdict: verdictSchema.nullable(),
    reason: reasonSchema.nullable(),
    message: z.string().nullable(),
    fault: z.string().nullable().describe('The kind of fault, once a heal run has ended'),
    owner: z
      .string()
      .nullable()
      .describe("Who started it. Null for a visitor, since a member's name may be their email address"),
    shared: z.boolean().describe('Whether a visitor may read it'),
    createdAt: z.iso.datetime(),
    ms: z.int().nullable(),
  })
  .describe('The run');
export type RunSummary = z.infer<typeof runSummarySchema>;

export const runSearchSchema = z
  .object({
    runs: z.array(runSummarySchema),
    next: nextSchema,
    total: z.int().describe('How many match, on all pages'),
  })
  .describe('Runs, newest first');
export type RunSearch = z.infer<typeof runSearchSchema>;
export type RunPage = Omit<RunSearch, 'total'>;

/** The failures of one contender on one scenario for one reason. */
export interface TriageGroup {
  kind: RunKind;
  title: string;
  contender: string | null;
  reason: Reason;
  /** `new` passed before with the same contender, and has not since. `recovered` has passed since. */
  state: 'new' | 'never_passed' | 'no_verdict' | 'recovered';
  /** For `new`, the last run that passed and the newest that failed after it. */
  regression: { passed: string; failed: string } | null;
  /** Newest first. */
  runs: RunSummary[];
}
