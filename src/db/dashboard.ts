import { and, eq, gte, sql, type SQL } from 'drizzle-orm';
import * as z from 'zod';
import type { Breakdown, Dashboard, Period, Spending } from '#core/api/dashboard.ts';
import { DAY_MS, dayOf } from '#core/days.ts';
import { runSummarySchema } from '#core/api/runs.ts';
import type { Database } from './client.ts';
import { summaryOf } from './runs.ts';
import { runTotals, spending } from './schema/admin.ts';
import { runs } from './schema/runs.ts';
import { dailySpending } from './spending.ts';

// The charts read only daily sums, so their cost does not grow with the number of runs.

const MOST_VALUES = 200;
const MOST_DAILY_BARS = 31;
const MOST_LIVE_RUNS = 100;

const runsWhere = (verdict: string): SQL<number> =>
  sql`total(runs) filter (where verdict ${sql.raw(verdict)})`;
const judged = runsWhere("!= 'ERROR'");
const COUNTS = {
  passed: runsWhere("not in ('FAILED', 'ERROR')").as('passed'),
  failed: runsWhere("= 'FAILED'").as('failed'),
  errors: runsWhere("= 'ERROR'").as('errors'),
  meanMs: sql<number | null>`round(total(ms) filter (where verdict != 'ERROR') / ${judged})`.as('mean_ms'),
};
const usd = sql<number>`round(total(usd), 9)`.as('spent_usd');

function breakdowns(
  db: Database,
  facet: (typeof runTotals.$inferSelect)['facet'],
  from: string,
): Promise<Breakdown[]> {
  const rate = sql<number | null>`${COUNTS.passed.sql} / ${judged}`.as('rate');
  return db
    .select({ value: runTotals.value, ...COUNTS, rate })
    .from(runTotals)
    .where(and(eq(runTotals.facet, facet), gte(runTotals.day, from)))
    .groupBy(runTotals.value)
    .orderBy(sql`failed desc, errors desc, passed desc, value`)
    .limit(MOST_VALUES);
}

async function periodsOf(db: Database, from: string, to: string, days: number): Promise<Period[]> {
  const length = days > MOST_DAILY_BARS ? 7 : 1;
  const index = sql<number>`cast((julianday(day) - julianday(${from})) / ${length} as integer)`.as('period');
  const [verdicts, costs] = await Promise.all([
    db
      .select({ index, counts: COUNTS })
      .from(runTotals)
      .where(and(eq(runTotals.facet, 'kind'), gte(runTotals.day, from), eq(runTotals.value, 'heal')))
      .groupBy(sql`period`),
    db
      .select({ index, usd })
      .from(spending)
      .where(gte(spending.day, from))
      .groupBy(sql`period`),
  ]);
  const dayAt = (offset: number): string =>
    dayOf(Math.min(Date.parse(from) + offset * DAY_MS, Date.parse(to)));
  return Array.from({ length: Math.ceil(days / length) }, (_, at) => ({
    from: dayAt(at * length),
    to: dayAt((at + 1) * length - 1),
    ...(verdicts.find((row) => row.index === at)?.counts ?? {
      passed: 0,
      failed: 0,
      errors: 0,
      meanMs: null,
    }),
    usd: costs.find((row) => row.index === at)?.usd ?? 0,
  }));
}

async function spendingByModel(db: Database, from: string): Promise<Spending[]> {
  const byModel = Map.groupBy(await dailySpending(db, from), ({ model }) => model);
  return Array.from(byModel, ([model, days]) => {
    const total = (figure: Exclude<keyof Spending, 'model'>): number =>
      days.reduce((sum, day) => sum + day[figure], 0);
    return {
      model,
      usd: Number(total('usd').toFixed(9)),
      tokens: total('tokens'),
      unpricedTokens: total('unpricedTokens'),
      unreportedRequests: total('unreportedRequests'),
    };
  }).sort((a, b) => b.usd - a.usd || a.model.localeCompare(b.model));
}

/** The last `days` days, today included. */
export async function readDashboard(db: Database, days: number): Promise<Dashboard> {
  const now = Date.now();
  const [from, to] = [dayOf(now - (days - 1) * DAY_MS), dayOf(now)];
  const [periods, kinds, reasons, contenders, models, scenarios, faults, spent] = await Promise.all([
    periodsOf(db, from, to, days),
    breakdowns(db, 'kind', from),
    breakdowns(db, 'reason', from),
    breakdowns(db, 'contender', from),
    breakdowns(db, 'model', from),
    breakdowns(db, 'scenario', from),
    breakdowns(db, 'fault', from),
    spendingByModel(db, from),
  ]);
  return { from, to, periods, kinds, reasons, contenders, models, scenarios, faults, spending: spent };
}

export const liveRunsSchema = z.object({
  count: z.int(),
  runs: z.array(runSummarySchema).describe('The oldest of them'),
});
export type LiveRuns = z.infer<typeof liveRunsSchema>;

export async function liveRuns(db: Database, status: 'running' | 'queued'): Promise<LiveRuns> {
  const [count, rows] = await Promise.all([
    db.$count(runs, eq(runs.status, status)),
    db.select().from(runs).where(eq(runs.status, status)).orderBy(runs.seq).limit(MOST_LIVE_RUNS),
  ]);
  return { count, runs: rows.map((run) => summaryOf(run, { member: true })) };
}
