import { and, eq, sql, type SQL } from 'drizzle-orm';
import { dayOf } from '#core/days.ts';
import type { Caps } from '#core/api/preferences.ts';
import type { Database } from './client.ts';
import { spending } from './schema/admin.ts';

export interface Amount {
  usd: number;
  tokens: number;
}

/** An amount set aside for one request to a model. */
export interface Hold extends Amount {
  day: string;
  model: string;
}

export type CapName = keyof Caps;

/** What each cap counts, and from which day. */
export const CAPS: Record<CapName, { unit: keyof Amount; since(today: string): string }> = {
  dailyUsd: { unit: 'usd', since: (today) => today },
  monthlyUsd: { unit: 'usd', since: (today) => `${today.slice(0, 8)}01` },
  dailyTokens: { unit: 'tokens', since: (today) => today },
};

function total(cap: CapName, today: string, withHolds: boolean): SQL<number> {
  const { unit, since } = CAPS[cap];
  const counted = sql.raw(withHolds ? `${unit} + held_${unit}` : unit);
  return sql`(select total(${counted}) from ${spending} where day >= ${since(today)})`;
}

/** How much of each cap is used. */
export function spentOf(db: Database, withHolds: boolean): Promise<Record<CapName, number>> {
  const today = dayOf(Date.now());
  const columns = Object.keys(CAPS).map(
    (cap) => sql`${total(cap as CapName, today, withHolds)} as ${sql.identifier(cap)}`,
  );
  return db.get(sql`select ${sql.join(columns, sql`, `)}`);
}

/** Checks and holds in one statement, so that requests at the same moment cannot share the same room. */
export async function tryHold(db: Database, hold: Hold, caps: [CapName, number][]): Promise<boolean> {
  const fits = caps.map(
    ([cap, most]) => sql`${total(cap, hold.day, true)} + ${hold[CAPS[cap].unit]} <= ${most}`,
  );
  const held = await db.all(sql`
    insert into ${spending} (day, model, held_usd, held_tokens)
    select ${hold.day}, ${hold.model}, ${hold.usd}, ${hold.tokens} where ${and(sql`true`, ...fits)}
    on conflict do update set
      held_usd = held_usd + excluded.held_usd, held_tokens = held_tokens + excluded.held_tokens
    returning 1`);
  return held.length > 0;
}

export async function releaseHold(db: Database, hold: Hold, spent: Amount): Promise<void> {
  await db
    .update(spending)
    .set({
      usd: sql`round(usd + ${spent.usd}, 9)`,
      tokens: sql`tokens + ${spent.tokens}`,
      heldUsd: sql`round(held_usd - ${hold.usd}, 9)`,
      heldTokens: sql`held_tokens - ${hold.tokens}`,
    })
    .where(and(eq(spending.day, hold.day), eq(spending.model, hold.model)));
}

export async function modelsUsed(db: Database): Promise<string[]> {
  const rows = await db.selectDistinct({ model: spending.model }).from(spending).orderBy(spending.model);
  return rows.map(({ model }) => model);
}
