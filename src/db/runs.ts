import { and, desc, eq, lt, ne, sql } from 'drizzle-orm';
import { chunksOf } from '#core/chunks.ts';
import type { Receipt } from '#core/receipt.ts';
import type { RunFilter, RunPage, RunSummary } from '#core/run-request.ts';
import type { Database } from './client.ts';
import { runDocuments, runs } from './schema/runs.ts';

export type RunRow = typeof runs.$inferSelect;
export type NewRun = typeof runs.$inferInsert;
type DocumentName = (typeof runDocuments.$inferSelect)['name'];

const PAGE_SIZE = 50;

export function summaryOf(row: RunRow): RunSummary {
  const { id, kind, title, status, agent, model, verdict, reason, message, shared, ms } = row;
  const createdAt = new Date(row.createdAt).toISOString();
  return { id, kind, title, status, agent, model, verdict, reason, message, shared, createdAt, ms };
}

/** Lists a run, or updates the status of one that has not ended. */
export async function recordRun(db: Database, run: NewRun): Promise<void> {
  await db
    .insert(runs)
    .values(run)
    .onConflictDoUpdate({ target: runs.id, set: { status: run.status }, setWhere: ne(runs.status, 'ended') });
}

/** Stores the receipt and the verdict together, or neither. Doing it again changes nothing. */
export async function endRun(db: Database, run: NewRun, receipt: Receipt, input: object): Promise<void> {
  const { verdict, reason, message, usage, endedAt } = receipt;
  const ms = Date.parse(endedAt) - run.createdAt;
  const ending = {
    status: 'ended',
    verdict,
    reason,
    message,
    ms,
    ...usage,
    fault: receipt.kind === 'heal' ? receipt.fault?.kind : null,
  } as const;
  const parts = (name: DocumentName, document: object): (typeof runDocuments.$inferInsert)[] =>
    chunksOf(JSON.stringify(document)).map((json, part) => ({ runId: run.id, name, part, json }));
  await db.batch([
    db
      .insert(runs)
      .values({ ...run, ...ending })
      .onConflictDoUpdate({ target: runs.id, set: ending }),
    ...[...parts('receipt', receipt), ...parts('input', input)].map((part) =>
      db.insert(runDocuments).values(part).onConflictDoNothing(),
    ),
  ]);
}

export async function findRun(db: Database, id: string): Promise<RunRow | null> {
  return (await db.select().from(runs).where(eq(runs.id, id)).get()) ?? null;
}

/** The document as JSON text, or null until the run has ended. */
export async function readDocument(db: Database, runId: string, name: DocumentName): Promise<string | null> {
  const parts = await db
    .select({ json: runDocuments.json })
    .from(runDocuments)
    .where(and(eq(runDocuments.runId, runId), eq(runDocuments.name, name)))
    .orderBy(runDocuments.part);
  return parts.length > 0 ? parts.map(({ json }) => json).join('') : null;
}

export async function setShared(db: Database, id: string, shared: boolean): Promise<void> {
  await db.update(runs).set({ shared }).where(eq(runs.id, id));
}

export async function listRuns(db: Database, { verdict, q, cursor }: RunFilter): Promise<RunPage> {
  const text = sql`lower(concat_ws(' ', ${runs.id}, ${runs.title}, ${runs.agent}, ${runs.model}, ${runs.reason}, ${runs.message}))`;
  const rows = await db
    .select()
    .from(runs)
    .where(
      and(
        verdict && eq(runs.verdict, verdict),
        q ? sql`instr(${text}, lower(${q})) > 0` : undefined,
        cursor ? lt(runs.seq, Number(cursor)) : undefined,
      ),
    )
    .orderBy(desc(runs.seq))
    .limit(PAGE_SIZE + 1);
  const page = rows.slice(0, PAGE_SIZE);
  return { runs: page.map(summaryOf), next: rows.length > PAGE_SIZE ? String(page.at(-1)?.seq) : null };
}
