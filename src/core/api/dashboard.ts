import * as z from 'zod';

export const dashboardQuerySchema = z.object({ days: z.coerce.number().int().min(1).max(731).default(30) });

/** The ended runs that share one value, such as a model. */
export interface Breakdown {
  value: string;
  passed: number;
  failed: number;
  errors: number;
  /** Passed, of those that passed or failed. Like `meanMs` it leaves ERROR out, and is null if that is all. */
  rate: number | null;
  meanMs: number | null;
}

/** One bar of the charts: the heal runs of a day or a week, and all that was spent in it. */
export interface Period extends Omit<Breakdown, 'value' | 'rate'> {
  from: string;
  to: string;
  usd: number;
}

export const spendingSchema = z.object({
  model: z.string(),
  usd: z.number().describe('For the usage that providers reported, where the model had a price'),
  tokens: z.int(),
  unpricedTokens: z.int().describe('Those of `tokens` that were used while the model had no price'),
  unreportedRequests: z.int().describe('Requests whose usage is unknown, and in no other figure'),
});
export type Spending = z.infer<typeof spendingSchema>;

export interface Dashboard {
  /** UTC dates, both included. */
  from: string;
  to: string;
  periods: Period[];
  kinds: Breakdown[];
  reasons: Breakdown[];
  /** These four count heal runs only, and each lists the values with the most failures. */
  contenders: Breakdown[];
  models: Breakdown[];
  scenarios: Breakdown[];
  faults: Breakdown[];
  spending: Spending[];
}
