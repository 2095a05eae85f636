import { DatabaseSync } from 'node:sqlite';

/** A database that nothing refers to is collected and closed, which would release its lock. */
const held = new Set<DatabaseSync>();

/**
 * Takes a lock between processes, and returns what releases it, or null if it is held. SQLite's
 * lock is the system's, so it cannot outlive its holder, even after `kill -9`.
 */
export function tryLock(file: string, waitMs = 0): (() => void) | null {
  const database = new DatabaseSync(file, { timeout: waitMs });
  try {
    database.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    held.add(database);
    return () => {
      held.delete(database);
      database.close();
    };
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === 5) return null;
    throw error;
  }
}
