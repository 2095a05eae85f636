import * as z from 'zod';

export const dashboardQuerySchema = z.object({ days: z.coerce.number().int().min(1).max(731).default(30) });

const days = { from: z.iso.date().describe('In UTC'), to: z.iso.date().describe('In UTC, and included') };
const endedSchema = z.object({
  passed: z.int(),
  failed: z.int(),
  errors: z.int(),
  meanMs: z.number().nullable(),
});

/** The ended runs that share one value, such as a model. */
const breakdownSchema = endedSchema.extend({
  value: z.string(),
  rate: z
    .number()
    .nullable()
    .describe(
      'Passed, of those that passed or failed. Like `meanMs` it leaves ERROR out, and is null if that is all',
    ),
});
export type Breakdown = z.infer<typeof breakdownSchema>;

/** One bar of the charts: the heal runs of a day or a week, and all that was spent in it. */
const periodSchema = endedSchema.extend({ ...days, usd: z.number() });
export type Period = z.infer<typeof periodSchema>;

const spendingSchema = z.object({
  model: z.string(),
  usd: z.number().describe('For the usage that providers reported, where the model had a price'),
  tokens: z.int(),
  unpricedTokens: z.int().describe('Those of `tokens` that were used while the model had no price'),
  unreportedRequests: z.int().describe('Requests whose usage is unknown, and in no other figure'),
});
export type Spending = z.infer<typeof spendingSchema>;

const breakdowns = z.array(breakdownSchema);

export const dashboardSchema = z.object({
  ...days,
  periods: z.array(periodSchema),
  kinds: breakdowns,
  reasons: breakdowns,
  /** These four count heal runs only, and each lists the values with the most failures. */
  contenders: breakdowns,
  models: breakdowns,
  scenarios: breakdowns,
  faults: breakdowns,
  spending: z.array(spendingSchema),
});
export type Dashboard = z.infer<typeof dashboardSchema>;
