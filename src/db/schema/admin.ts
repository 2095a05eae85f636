import { index, integer, primaryKey, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Contender } from '#core/agent/contender.ts';
import type { Preferences, Price } from '#core/api/preferences.ts';
import type { SettingName } from '#core/settings/settings.ts';
import type { Verdict } from '#core/receipt/verdict.ts';

export const storedSettings = sqliteTable('stored_settings', {
  name: text().$type<SettingName>().primaryKey(),
  encrypted: text().notNull(),
});

/** Single values: the preferences, and the last request that a cap had no room for. */
export const preferences = sqliteTable('preferences', {
  name: text().$type<keyof Preferences | 'refusedHold'>().primaryKey(),
  value: text({ mode: 'json' }).notNull(),
});

/** Prices that replace the catalogue's, by `provider/id`. */
export const prices = sqliteTable('prices', {
  model: text().primaryKey(),
  price: text({ mode: 'json' }).$type<Price>().notNull(),
});

/** Contenders that admins have named, for members to pick. */
export const savedContenders = sqliteTable('saved_contenders', {
  name: text().primaryKey(),
  contender: text({ mode: 'json' }).$type<Contender>().notNull(),
});

/** The usage that providers have reported. It names no run, so deleting runs gives nothing back. */
export const spending = sqliteTable(
  'spending',
  {
    day: text().notNull(),
    model: text().notNull(),
    usd: real().notNull().default(0),
    tokens: integer().notNull().default(0),
    /** Those of `tokens` that were used while the model had no price, and so are not in `usd`. */
    unpricedTokens: integer('unpriced_tokens').notNull().default(0),
  },
  (table) => [primaryKey({ columns: [table.day, table.model] })],
);

/** The most that a request can cost, until its usage is reported. It counts against caps, and is never spending. */
export const holds = sqliteTable(
  'holds',
  {
    id: integer().primaryKey({ autoIncrement: true }),
    day: text().notNull(),
    model: text().notNull(),
    usd: real().notNull(),
    tokens: integer().notNull(),
    runId: text('run_id'),
    suiteId: text('suite_id'),
    /** After this time no report is expected: the request's usage is unknown, and the hold is kept. */
    openUntil: integer('open_until').notNull(),
  },
  (table) => [index('holds_by_day').on(table.day), index('holds_by_suite').on(table.suiteId)],
);

/** Ended runs, summed for the dashboard by triggers on `runs`. */
export const runTotals = sqliteTable(
  'run_totals',
  {
    facet: text({ enum: ['kind', 'reason', 'model', 'contender', 'scenario', 'fault'] }).notNull(),
    day: text().notNull(),
    value: text().notNull(),
    verdict: text().$type<Verdict>().notNull(),
    runs: integer().notNull(),
    ms: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.facet, table.day, table.value, table.verdict] })],
);

export const auditLog = sqliteTable('audit_log', {
  seq: integer().primaryKey({ autoIncrement: true }),
  at: integer().notNull(),
  /** Not a reference: an entry outlives its account. */
  actorId: text('actor_id'),
  actor: text().notNull(),
  /** The method and the path. */
  request: text().notNull(),
  detail: text(),
});
