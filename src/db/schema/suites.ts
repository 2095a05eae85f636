import { integer, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';

/** The list of suites, and who may see each. A suite's results are in its Durable Object. */
export const suites = sqliteTable('suites', {
  seq: integer().primaryKey({ autoIncrement: true }),
  id: text().notNull().unique(),
  name: text().notNull(),
  ownerId: text('owner_id'),
  createdAt: integer('created_at').notNull(),
  status: text({ enum: ['draft', 'running', 'ended'] }).notNull(),
  contenders: text({ mode: 'json' }).$type<string[]>().notNull(),
  /** What is open to everyone. `receipts` includes the report. */
  sharing: text({ enum: ['private', 'report', 'receipts'] })
    .notNull()
    .default('private'),
  total: integer().notNull().default(0),
  healed: integer().notNull().default(0),
  failed: integer().notNull().default(0),
  errors: integer().notNull().default(0),
  costUsd: real('cost_usd'),
  /** In the order of `contenders`. Null until the suite's Durable Object has listed them. */
  scores: text({ mode: 'json' }).$type<{ healed: number; failed: number; unreportedRequests: number }[]>(),
  /** The cap, and the usage of runs ended or under way. They are here so that one statement can check every cap. */
  maxCostUsd: real('max_cost_usd'),
  spentUsd: real('spent_usd').notNull().default(0),
});
