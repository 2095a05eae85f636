import { and, eq, ne } from 'drizzle-orm';
import type { Database } from './client.ts';
import type { RunRow } from './runs.ts';
import { runs } from './schema/runs.ts';
import { suites } from './schema/suites.ts';

// What one member has under way.

/** Oldest first. */
export function unfinishedRunsOf(
  db: Database,
  ownerId: string,
): Promise<Pick<RunRow, 'id' | 'status' | 'suiteId'>[]> {
  return db
    .select({ id: runs.id, status: runs.status, suiteId: runs.suiteId })
    .from(runs)
    .where(and(eq(runs.ownerId, ownerId), ne(runs.status, 'ended')))
    .orderBy(runs.seq);
}

export function runningSuitesOf(db: Database, ownerId: string): Promise<{ id: string }[]> {
  return db
    .select({ id: suites.id })
    .from(suites)
    .where(and(eq(suites.ownerId, ownerId), eq(suites.status, 'running')));
}
