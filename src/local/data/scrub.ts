import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { logError } from '#core/log.ts';
import { d1File, hasTable, readD1, sqliteFiles, withDatabase } from './databases.ts';

// SQLite leaves deleted rows in free space and in its log. workerd permits neither `secure_delete` nor VACUUM,
// and fails a write that meets another process's lock, so the files are rewritten while it is stopped.

const SEARCH_INDEXES = ['run_search', 'live_search'];

function rewrite(database: DatabaseSync): void {
  database.exec('PRAGMA secure_delete = ON; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
}

/** Removes what is left of deleted runs and suites from the files of a server that is not running. */
export function scrub(statePath: string): void {
  // A suite quotes its runs' messages. A run's own object needs nothing: deleting the run replaces its file.
  for (const file of sqliteFiles(join(statePath, 'do', 'molt-SuiteObject'))) withDatabase(file, rewrite);

  const file = d1File(statePath);
  if (!file) return;
  withDatabase(file, (database) => {
    // An index keeps the start of a deleted word as the key of the page that began with it.
    for (const index of SEARCH_INDEXES.filter((name) => hasTable(database, name)))
      database.exec(`INSERT INTO ${index} (${index}) VALUES ('rebuild')`);
    rewrite(database);
    if (hasTable(database, 'scrub_due')) database.exec('DELETE FROM scrub_due');
  });
}

/** Scrubs if anything has been deleted since the last time. A failure leaves that due, and stops nothing else. */
export function scrubIfDue(statePath: string): void {
  try {
    if (readD1(statePath, 'scrub_due', 'SELECT * FROM scrub_due')) scrub(statePath);
  } catch (error) {
    logError('Deleted runs could not be erased from the data folder', error);
  }
}
