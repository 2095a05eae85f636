import { integer, primaryKey, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Preferences, Price } from '#core/api/preferences.ts';
import type { SettingName } from '#core/settings/settings.ts';
import type { Verdict } from '#core/receipt/verdict.ts';

export const storedSettings = sqliteTable('stored_settings', {
  name: text().$type<SettingName>().primaryKey(),
  encrypted: text().notNull(),
});

export const preferences = sqliteTable('preferences', {
  name: text().$type<keyof Preferences>().primaryKey(),
  value: text({ mode: 'json' }).notNull(),
});

/** Prices that replace the catalogue's, by `provider/id`. */
export const prices = sqliteTable('prices', {
  model: text().primaryKey(),
  price: text({ mode: 'json' }).$type<Price>().notNull(),
});

/** What models have cost. It names no run, so deleting runs gives nothing back. */
export const spending = sqliteTable(
  'spending',
  {
    day: text().notNull(),
    model: text().notNull(),
    usd: real().notNull().default(0),
    tokens: integer().notNull().default(0),
    /** The most that requests under way can cost. What a crash leaves here counts as spent. */
    heldUsd: real('held_usd').notNull().default(0),
    heldTokens: integer('held_tokens').notNull().default(0),
  },
  (table) => [primaryKey({ columns: [table.day, table.model] })],
);

/** Ended runs, summed for the dashboard by triggers on `runs`. */
export const runTotals = sqliteTable(
  'run_totals',
  {
    facet: text({ enum: ['kind', 'reason', 'model', 'scenario', 'fault'] }).notNull(),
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
