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

export interface Dashboard {
  /** UTC dates, both included. */
  from: string;
  to: string;
  periods: Period[];
  kinds: Breakdown[];
  reasons: Breakdown[];
  /** These three count heal runs only, and each lists the values with the most failures. */
  models: Breakdown[];
  scenarios: Breakdown[];
  faults: Breakdown[];
  spending: { model: string; usd: number; tokens: number }[];
}
