import { globSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

// The SQLite files behind D1 and the Durable Objects. Open them only while no server uses them.

/** A workerd that has just been killed may hold its locks for a moment longer. */
const LOCK_WAIT_MS = 5_000;

export function sqliteFiles(folder: string): string[] {
  return globSync('*.sqlite', { cwd: folder, exclude: ['metadata.sqlite'] }).map((name) =>
    join(folder, name),
  );
}

/** Undefined before the first start. */
export function d1File(statePath: string): string | undefined {
  return sqliteFiles(join(statePath, 'd1', 'miniflare-D1DatabaseObject'))[0];
}

export function withDatabase<T>(file: string, work: (database: DatabaseSync) => T, readOnly = false): T {
  const database = new DatabaseSync(file, { timeout: LOCK_WAIT_MS, readOnly });
  try {
    return work(database);
  } finally {
    database.close();
  }
}

/** Data that an earlier Molt wrote has only the tables of its time. */
export function hasTable(database: DatabaseSync, name: string): boolean {
  return database.prepare('SELECT 1 FROM sqlite_master WHERE name = ?').get(name) !== undefined;
}

/** The first row of a query of one of D1's tables, if it has any. */
export function readD1<Row>(statePath: string, table: string, query: string): Row | undefined {
  const file = d1File(statePath);
  if (!file) return undefined;
  const read = (database: DatabaseSync): unknown =>
    hasTable(database, table) ? database.prepare(query).get() : undefined;
  return withDatabase(file, read, true) as Row | undefined;
}
