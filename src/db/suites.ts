import { and, desc, eq, inArray, lt, ne, sql } from 'drizzle-orm';
import type { BatchItem } from 'drizzle-orm/batch';
import type { Database } from './client.ts';
import { sharesReceipts } from './runs.ts';
import { runs } from './schema/runs.ts';
import { suites } from './schema/suites.ts';

export type SuiteRow = typeof suites.$inferSelect;
export type Sharing = SuiteRow['sharing'];
type Standing = Pick<
  SuiteRow,
  'status' | 'total' | 'healed' | 'failed' | 'errors' | 'costUsd' | 'maxCostUsd' | 'scores'
>;

const PAGE_SIZE = 50;
const RUNS_BEHIND_AN_ESTIMATE = 200;

export async function insertSuite(db: Database, suite: typeof suites.$inferInsert): Promise<void> {
  await db.insert(suites).values(suite);
}

export async function findSuite(db: Database, id: string): Promise<SuiteRow | null> {
  return (await db.select().from(suites).where(eq(suites.id, id)).get()) ?? null;
}

/** Opens or closes a suite's receipts, and does nothing unless the suite shares them. */
function markReceipts(db: Database, id: string, shared: boolean): BatchItem<'sqlite'> {
  return db
    .update(runs)
    .set({ shared })
    .where(and(sharesReceipts(db, id), eq(runs.suiteId, id), eq(runs.shared, !shared)));
}

export async function recordSuite(db: Database, id: string, standing: Standing): Promise<void> {
  const { status, total, healed, failed, errors, costUsd, maxCostUsd, scores } = standing;
  // Runs add to `spentUsd` as they go, but those from before that column did not.
  const spentUsd = sql`max(spent_usd, ${costUsd ?? 0})`;
  await db
    .update(suites)
    .set({ status, total, healed, failed, errors, costUsd, maxCostUsd, scores, spentUsd })
    .where(eq(suites.id, id));
}

export async function setSharing(db: Database, id: string, sharing: Sharing): Promise<void> {
  await db.batch([
    markReceipts(db, id, false),
    db.update(suites).set({ sharing }).where(eq(suites.id, id)),
    markReceipts(db, id, true),
  ]);
}

/** Receipts that the suite opened are closed with it. */
export async function deleteSuite(db: Database, id: string): Promise<void> {
  await db.batch([markReceipts(db, id, false), db.delete(suites).where(eq(suites.id, id))]);
}

export async function listSuites(
  db: Database,
  cursor?: string,
): Promise<{ suites: SuiteRow[]; next: string | null }> {
  const rows = await db
    .select()
    .from(suites)
    .where(and(ne(suites.status, 'draft'), cursor ? lt(suites.seq, Number(cursor)) : undefined))
    .orderBy(desc(suites.seq))
    .limit(PAGE_SIZE + 1);
  const page = rows.slice(0, PAGE_SIZE);
  return { suites: page, next: rows.length > PAGE_SIZE ? String(page.at(-1)?.seq) : null };
}

/** The ids of a suite's runs that still exist, or of only those that a visitor may open. */
export async function runIdsOf(db: Database, suiteId: string, sharedOnly: boolean): Promise<Set<string>> {
  const open = and(eq(runs.shared, true), eq(runs.status, 'ended'));
  const rows = await db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.suiteId, suiteId), sharedOnly ? open : undefined));
  return new Set(rows.map(({ id }) => id));
}

/** The tokens of the latest judged heal runs of an agent with a model. */
export function recentUsage(
  db: Database,
  agent: string,
  model: string,
): Promise<Record<'input' | 'output', number | null>[]> {
  return db
    .select({ input: runs.inputTokens, output: runs.outputTokens })
    .from(runs)
    .where(
      and(
        eq(runs.agent, agent),
        eq(runs.model, model),
        eq(runs.kind, 'heal'),
        inArray(runs.verdict, ['HEALED', 'FAILED']),
      ),
    )
    .orderBy(desc(runs.seq))
    .limit(RUNS_BEHIND_AN_ESTIMATE);
}
