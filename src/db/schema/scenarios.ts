import { sql } from 'drizzle-orm';
import { check, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';

/** One row a name, with what lists show of its newest version. */
export const scenarios = sqliteTable('scenarios', {
  name: text().primaryKey(),
  version: integer().notNull(),
  salt: text().notNull(),
  prompt: text().notNull(),
  fixtures: integer().notNull(),
  archived: integer({ mode: 'boolean' }).notNull(),
  savedAt: integer('saved_at').notNull(),
  /** Who saved its first version. Null for the admin token. */
  ownerId: text('owner_id'),
});

/** Rows are never changed. The key is what lets only one of two simultaneous saves through. */
export const scenarioVersions = sqliteTable(
  'scenario_versions',
  {
    name: text().notNull(),
    version: integer().notNull(),
    digest: text().notNull(),
    author: text(),
    savedAt: integer('saved_at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.name, table.version] })],
);

/** A version as JSON, in parts that each fit a row. */
export const scenarioParts = sqliteTable(
  'scenario_parts',
  {
    name: text().notNull(),
    version: integer().notNull(),
    part: integer().notNull(),
    json: text().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.name, table.version, table.part] }),
    check('scenario_part_fits_a_row', sql`length(cast(${table.json} as blob)) < 1900000`),
  ],
);
