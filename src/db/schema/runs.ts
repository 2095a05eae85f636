import { sql } from 'drizzle-orm';
import { check, index, integer, primaryKey, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { RunKind } from '#core/receipt/receipt.ts';
import type { Reason, Verdict } from '#core/receipt/verdict.ts';

export const runs = sqliteTable(
  'runs',
  {
    /** The order of acceptance, by which lists are paged. */
    seq: integer().primaryKey({ autoIncrement: true }),
    id: text().notNull().unique(),
    kind: text().$type<RunKind>().notNull(),
    title: text().notNull(),
    status: text({ enum: ['queued', 'running', 'ended'] }).notNull(),
    agent: text().notNull(),
    model: text(),
    /** Its `contenderName`. Null for a code run. */
    contender: text(),
    ownerId: text('owner_id'),
    /** Kept here so that it outlives the account. */
    ownerName: text('owner_name'),
    suiteId: text('suite_id'),
    shared: integer({ mode: 'boolean' }).notNull().default(false),
    /** Open to visitors, though not in their gallery, for as long as the demo shows its scenario. */
    inDemo: integer('in_demo', { mode: 'boolean' }).notNull().default(false),
    createdAt: integer('created_at').notNull(),
    verdict: text().$type<Verdict>(),
    reason: text().$type<Reason>(),
    message: text(),
    fault: text(),
    ms: integer(),
    inputTokens: integer('input_tokens'),
    outputTokens: integer('output_tokens'),
    costUsd: real('cost_usd'),
  },
  // Lists are filtered through the FTS5 tables of ../run-search.ts, which triggers keep in step with this one.
  (table) => [
    index('runs_by_time').on(table.createdAt),
    index('runs_by_status').on(table.status),
    index('runs_by_suite').on(table.suiteId),
    index('runs_by_title').on(table.title),
    index('passed_runs')
      .on(table.title, table.kind, table.model, table.contender)
      .where(sql`verdict is not null and reason is null`),
  ],
);

/** A run's receipt and its private input, as JSON in parts that each fit a row. */
export const runDocuments = sqliteTable(
  'run_documents',
  {
    runId: text('run_id')
      .notNull()
      .references(() => runs.id, { onDelete: 'cascade' }),
    name: text({ enum: ['receipt', 'input', 'contender'] }).notNull(),
    part: integer().notNull(),
    json: text().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.runId, table.name, table.part] }),
    // Cloudflare's D1 refuses larger rows, and the local one would not.
    check('fits_a_row', sql`length(cast(${table.json} as blob)) < 1900000`),
  ],
);

/** Triggers put a row here when a run or a suite is deleted. A local server removes it once it has scrubbed its files. */
export const scrubDue = sqliteTable('scrub_due', { id: integer().primaryKey() });
