import { eq, lte, sql } from 'drizzle-orm';
import { plural } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import type { Database } from '#db/client.ts';
import { rateLimits } from '#db/schema/auth.ts';

// No limit rests on the client's address, which a local server cannot know.

export interface RateLimit {
  key: string;
  most: number;
  /** Counted from the first use. */
  windowMs: number;
  /** What has happened once the limit is reached. */
  message: string;
}

/** Uses up one turn of each limit, or refuses and uses none. */
export async function takeTurn(db: Database, limits: RateLimit[]): Promise<void> {
  for (const [index, { key, most, windowMs, message }] of limits.entries()) {
    const now = Date.now();
    const [, taken, [row]] = await db.batch([
      db.delete(rateLimits).where(lte(rateLimits.resetsAt, now)),
      db
        .insert(rateLimits)
        .values({ key, count: 1, resetsAt: now + windowMs })
        .onConflictDoUpdate({
          target: rateLimits.key,
          set: { count: sql`count + 1` },
          setWhere: sql`count < ${most}`,
        })
        .returning(),
      db.select().from(rateLimits).where(eq(rateLimits.key, key)),
    ]);
    if (taken.length > 0) continue;
    await returnTurn(db, limits.slice(0, index));
    const minutes = Math.ceil(((row?.resetsAt ?? now) - now) / 60_000);
    const wait = minutes > 90 ? plural(Math.ceil(minutes / 60), 'hour') : plural(minutes, 'minute');
    throw new Refusal(`${message} Try again in ${wait}.`, 429);
  }
}

export async function returnTurn(db: Database, limits: RateLimit[]): Promise<void> {
  for (const { key } of limits) {
    await db
      .update(rateLimits)
      .set({ count: sql`max(count - 1, 0)` })
      .where(eq(rateLimits.key, key));
  }
}

export async function resetLimit(db: Database, { key }: RateLimit): Promise<void> {
  await db.delete(rateLimits).where(eq(rateLimits.key, key));
}
