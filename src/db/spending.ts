import { and, eq, sql, type SQL } from 'drizzle-orm';
import type { Model } from '#core/agent/model.ts';
import { dayOf } from '#core/days.ts';
import type { Caps } from '#core/api/preferences.ts';
import type { Database } from './client.ts';
import { holds, preferences, spending } from './schema/admin.ts';
import { suites } from './schema/suites.ts';

export interface Amount {
  usd: number;
  tokens: number;
}

/** An amount set aside for one request to a model. */
export type Hold = typeof holds.$inferSelect;

export type CapName = keyof Caps;

/** A cap of the server, or the cap of the suite that a run belongs to. */
export type Cap = { most: number } & ({ name: CapName } | { name: 'suite'; suiteId: string });

/** What counts against a cap, in the cap's unit. */
export interface CapUse {
  /** As providers have reported it. */
  spent: number;
  /** The most that requests with no reported usage can have cost. */
  unknown: number;
  /** The most that requests under way can cost. */
  open: number;
}

export const unitOf = (name: Cap['name']): keyof Amount => (name === 'dailyTokens' ? 'tokens' : 'usd');

function useOf(cap: Cap): Record<keyof CapUse, SQL> {
  const now = Date.now();
  const unit = sql.identifier(unitOf(cap.name));
  const since = cap.name === 'monthlyUsd' ? `${dayOf(now).slice(0, 8)}01` : dayOf(now);
  const scope = cap.name === 'suite' ? sql`suite_id = ${cap.suiteId}` : sql`day >= ${since}`;
  return {
    spent:
      cap.name === 'suite'
        ? sql`(select total(spent_usd) from ${suites} where id = ${cap.suiteId})`
        : sql`(select total(${unit}) from ${spending} where ${scope})`,
    unknown: sql`(select total(${unit}) from ${holds} where ${scope} and open_until <= ${now})`,
    open: sql`(select total(${unit}) from ${holds} where ${scope} and open_until > ${now})`,
  };
}

export function readCapUse(db: Database, cap: Cap): Promise<CapUse> {
  const { spent, unknown, open } = useOf(cap);
  return db.get(sql`select ${spent} as spent, ${unknown} as unknown, ${open} as open`);
}

/** Checks and holds in one statement, so that requests at the same moment cannot share the same room. */
export async function tryHold(db: Database, hold: Omit<Hold, 'id'>, caps: Cap[]): Promise<Hold | null> {
  const fits = caps.map((cap) => {
    const { spent, unknown, open } = useOf(cap);
    return sql`${spent} + ${unknown} + ${open} + ${hold[unitOf(cap.name)]} <= ${cap.most}`;
  });
  const { day, model, usd, tokens, runId, suiteId, openUntil } = hold;
  const [held] = await db.all<{ id: number }>(sql`
    insert into ${holds} (day, model, usd, tokens, run_id, suite_id, open_until)
    select ${day}, ${model}, ${usd}, ${tokens}, ${runId}, ${suiteId}, ${openUntil} where ${and(sql`true`, ...fits)}
    returning id`);
  return held ? { ...hold, ...held } : null;
}

/** Replaces a hold with the usage that was reported. `usd` is null when the model has no price. */
export async function releaseHold(
  db: Database,
  { id, day, model, suiteId }: Hold,
  { usd, tokens }: { usd: number | null; tokens: number },
): Promise<void> {
  const record = db
    .insert(spending)
    .values({ day, model, usd: usd ?? 0, tokens, unpricedTokens: usd === null ? tokens : 0 })
    .onConflictDoUpdate({
      target: [spending.day, spending.model],
      set: {
        usd: sql`round(usd + excluded.usd, 9)`,
        tokens: sql`tokens + excluded.tokens`,
        unpricedTokens: sql`unpriced_tokens + excluded.unpriced_tokens`,
      },
    });
  const chargeSuite = db
    .update(suites)
    .set({ spentUsd: sql`round(spent_usd + ${usd}, 9)` })
    .where(eq(suites.id, suiteId ?? ''));
  await db.batch([
    db.delete(holds).where(eq(holds.id, id)),
    record,
    ...(suiteId && usd ? [chargeSuite] : []),
  ]);
}

/** Settles a request, or all that a run has open, as of unknown usage. The holds go on counting against caps. */
export async function keepHolds(db: Database, which: { id: number } | { runId: string }): Promise<void> {
  await db
    .update(holds)
    .set({ openUntil: 0 })
    .where('id' in which ? eq(holds.id, which.id) : eq(holds.runId, which.runId));
}

export interface RequestSize {
  inputTokens: number;
  outputTokens: number;
}

/** A request that one of the server's caps had no room for. */
interface RefusedHold extends RequestSize {
  day: string;
  model: Model;
}

export async function recordRefusal(db: Database, value: RefusedHold): Promise<void> {
  await db
    .insert(preferences)
    .values({ name: 'refusedHold', value })
    .onConflictDoUpdate({ target: preferences.name, set: { value } });
}

export async function lastRefusal(db: Database): Promise<RefusedHold | undefined> {
  const row = await db.select().from(preferences).where(eq(preferences.name, 'refusedHold')).get();
  return row?.value as RefusedHold | undefined;
}

/** One model's spending in one day. */
export type DailySpending = typeof spending.$inferSelect & {
  /** Requests whose usage was never reported, and the most that they can have used. */
  unreportedRequests: number;
  heldUsd: number;
  heldTokens: number;
};

/** Newest first, from the day `from` on. */
export function dailySpending(db: Database, from = ''): Promise<DailySpending[]> {
  return db.all(sql`
    select day, model, total(usd) as usd, total(tokens) as tokens, total(unpriced_tokens) as unpricedTokens,
      total(requests) as unreportedRequests, round(total(held_usd), 9) as heldUsd, total(held_tokens) as heldTokens
    from (
      select day, model, usd, tokens, unpriced_tokens, 0 as requests, 0 as held_usd, 0 as held_tokens from ${spending}
      union all
      select day, model, 0, 0, 0, 1, usd, tokens from ${holds} where open_until <= ${Date.now()}
    )
    where day >= ${from} group by day, model order by day desc, model`);
}

export async function modelsUsed(db: Database): Promise<string[]> {
  const rows = await db.selectDistinct({ model: spending.model }).from(spending).orderBy(spending.model);
  return rows.map(({ model }) => model);
}
