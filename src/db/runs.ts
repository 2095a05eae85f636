import { and, desc, eq, exists, sql, type SQL } from 'drizzle-orm';
import { chunksOf } from '#core/chunks.ts';
import { Refusal } from '#core/errors.ts';
import type { Receipt } from '#core/receipt/receipt.ts';
import { DEMO_OWNER, HUB_OWNER, NAMELESS } from '#core/api/accounts.ts';
import {
  TEXT_FILTERS,
  type RunPage,
  type RunSearch,
  type RunSummary,
  type TextFilter,
} from '#core/api/runs.ts';
import type { Database } from './client.ts';
import { bodyOf } from './run-text.ts';
import { counting, matching, searchBodies, type RunQuery } from './run-search.ts';
import { users } from './schema/auth.ts';
import { runDocuments, runs } from './schema/runs.ts';
import { suites } from './schema/suites.ts';

export type RunRow = typeof runs.$inferSelect;
export type NewRun = typeof runs.$inferInsert;
type DocumentName = (typeof runDocuments.$inferSelect)['name'];

const PAGE_SIZE = 50;
const SUGGESTING_RUNS = 300;

function ownerOf({ ownerId, ownerName }: RunRow): string {
  if (ownerId === null) return NAMELESS.adminToken;
  if (ownerId === DEMO_OWNER) return NAMELESS.visitor;
  if (ownerId === HUB_OWNER) return NAMELESS.hub;
  return ownerName ?? 'A former member';
}

/** Only a member is told who started the run. */
export function summaryOf(row: RunRow, { member } = { member: false }): RunSummary {
  const { id, kind, title, status, agent, model, contender, verdict, reason, message, fault, ms } = row;
  return {
    ...{ id, kind, title, status, agent, model, contender, verdict, reason, message, fault, ms },
    owner: member ? ownerOf(row) : null,
    shared: row.shared || row.inDemo,
    createdAt: new Date(row.createdAt).toISOString(),
  };
}

function ownerNameOf({ ownerId }: NewRun): SQL {
  return sql`(select ${users.name} from ${users} where ${users.id} = ${ownerId ?? null})`;
}

export function sharesReceipts(db: Database, suiteId: string): SQL {
  const sharing = and(eq(suites.id, suiteId), eq(suites.sharing, 'receipts'));
  return exists(db.select({ id: suites.id }).from(suites).where(sharing));
}

/**
 * Lists a run, or updates the status of one that is still queued. It takes its suite's sharing only
 * when it is first listed, so that nothing later undoes an Unshare.
 */
export async function recordRun(db: Database, run: NewRun): Promise<void> {
  await db
    .insert(runs)
    .values({
      ...run,
      ownerName: ownerNameOf(run),
      shared: run.suiteId ? sharesReceipts(db, run.suiteId) : run.shared,
    })
    .onConflictDoUpdate({
      target: runs.id,
      set: { status: run.status },
      setWhere: eq(runs.status, 'queued'),
    });
}

/** Stores the receipt and the verdict together, or neither. Doing it again changes nothing. */
export async function endRun(
  db: Database,
  run: NewRun,
  receipt: Receipt,
  privately: Partial<Record<Exclude<DocumentName, 'receipt'>, object>> = {},
): Promise<void> {
  const { verdict, reason, message, usage, endedAt } = receipt;
  const ms = Date.parse(endedAt) - run.createdAt;
  const ending = {
    status: 'ended',
    contender: run.contender,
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
    db.insert(searchBodies).values({ runId: run.id, body: bodyOf(receipt) }),
    db
      .insert(runs)
      .values({ ...run, ...ending, ownerName: ownerNameOf(run) })
      .onConflictDoUpdate({ target: runs.id, set: ending }),
    ...Object.entries({ receipt, ...privately })
      .flatMap(([name, document]) => parts(name as DocumentName, document))
      .map((part) => db.insert(runDocuments).values(part).onConflictDoNothing()),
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

/** Making a run private takes it out of the demo too. */
export async function setShared(db: Database, id: string, shared: boolean): Promise<void> {
  await db
    .update(runs)
    .set(shared ? { shared } : { shared, inDemo: false })
    .where(eq(runs.id, id));
}

/** Triggers and the foreign key remove its documents and its place in the search index. */
export async function deleteRun(db: Database, id: string): Promise<void> {
  await db.delete(runs).where(eq(runs.id, id));
}

/** A visitor's cursor is a run's id, because `seq` would count the private runs in between. */
async function seqOfCursor(db: Database, cursor: string, sharedOnly: boolean): Promise<number> {
  if (!sharedOnly && /^\d{1,15}$/.test(cursor)) return Number(cursor);
  const run = await findRun(db, cursor);
  if (run?.shared && run.status === 'ended') return run.seq;
  throw new Refusal('This page of the list is gone. Start again from the first page.');
}

export async function listRuns(db: Database, { cursor, ...filter }: RunQuery): Promise<RunPage> {
  const before = cursor ? await seqOfCursor(db, cursor, filter.sharedOnly ?? false) : undefined;
  const rows = await db
    .select()
    .from(runs)
    .where(matching(filter, { before, limit: PAGE_SIZE + 1 }))
    .orderBy(desc(runs.seq));
  const last = rows.length > PAGE_SIZE ? rows[PAGE_SIZE - 1] : undefined;
  return {
    runs: rows.slice(0, PAGE_SIZE).map((row) => summaryOf(row, { member: !filter.sharedOnly })),
    next: last ? (filter.sharedOnly ? last.id : String(last.seq)) : null,
  };
}

/**
 * Decides which text filters of a `partial` query match part of a name. A name that some run has
 * means those runs alone, so that a link to `sum` does not list `checksum`.
 */
export async function resolveNames(db: Database, query: RunQuery): Promise<RunQuery> {
  const given = TEXT_FILTERS.filter((name) => query.partial && query[name]);
  const counts = await Promise.all(
    given.map((name) =>
      db.$count(runs, matching({ [name]: query[name], sharedOnly: query.sharedOnly }, { limit: 1 })),
    ),
  );
  return { ...query, byPart: given.filter((_, index) => counts[index] === 0) };
}

/** A page of runs, and how many there are on all pages. */
export async function searchRuns(db: Database, asked: RunQuery): Promise<RunSearch> {
  const query = await resolveNames(db, asked);
  const [page, { total }] = await Promise.all([
    listRuns(db, query),
    db.get<{ total: number }>(counting(query)),
  ]);
  return { ...page, total };
}

/** The runs on either side of one, in the list that `query` gives. */
export async function neighboursOf(
  db: Database,
  { seq }: RunRow,
  query: RunQuery,
): Promise<Record<'newer' | 'older', RunSummary | null>> {
  const [newer, older] = await db.batch([
    db
      .select()
      .from(runs)
      .where(matching(query, { after: seq, limit: 1 })),
    db
      .select()
      .from(runs)
      .where(matching(query, { before: seq, limit: 1 })),
  ]);
  return { newer: newer[0] ? summaryOf(newer[0]) : null, older: older[0] ? summaryOf(older[0]) : null };
}

/** Values worth offering in the filters: those of recent heal runs. */
export async function filterSuggestions(
  db: Database,
  sharedOnly: boolean,
): Promise<Record<TextFilter, string[]>> {
  const rows = await db
    .selectDistinct({ title: runs.title, contender: runs.contender, model: runs.model, suite: suites.name })
    .from(runs)
    .leftJoin(suites, eq(suites.id, runs.suiteId))
    .where(matching({ kind: 'heal', sharedOnly }, { limit: SUGGESTING_RUNS }));
  const distinct = (values: string[]): string[] => [...new Set(values)].sort();
  return {
    scenario: distinct(rows.map(({ title }) => title)),
    contender: distinct(rows.flatMap(({ contender }) => contender ?? [])),
    model: distinct(rows.map(({ model }) => model ?? 'none')),
    suite: sharedOnly ? [] : distinct(rows.flatMap(({ suite }) => suite ?? [])),
  };
}
