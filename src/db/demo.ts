import { and, eq, exists, sql, type SQL } from 'drizzle-orm';
import type { Demo } from '#core/api/preferences.ts';
import type { Database } from './client.ts';
import { preferences } from './schema/admin.ts';
import { runs } from './schema/runs.ts';

/** True while the stored demo is open on this version of this scenario. */
function isShowing(db: Database, { scenario, version }: Demo): SQL {
  const same = sql`value ->> 'enabled' and value ->> 'scenario' = ${scenario} and value ->> 'version' is ${version ?? null}`;
  return exists(
    db
      .select()
      .from(preferences)
      .where(and(eq(preferences.name, 'demo'), same)),
  );
}

/** Closing the demo, or giving it another scenario or version, makes its runs so far private for good. */
export async function storeDemo(db: Database, demo: Demo): Promise<void> {
  const changed = demo.enabled ? sql`not ${isShowing(db, demo)}` : undefined;
  await db.batch([
    db
      .update(runs)
      .set({ inDemo: false })
      .where(and(eq(runs.inDemo, true), changed)),
    db
      .insert(preferences)
      .values({ name: 'demo', value: demo })
      .onConflictDoUpdate({ target: preferences.name, set: { value: demo } }),
  ]);
}

/** Opens a run to visitors, unless the demo has moved on since the run was planned. */
export async function showInDemo(db: Database, runId: string, demo: Demo): Promise<void> {
  await db
    .update(runs)
    .set({ inDemo: true })
    .where(and(eq(runs.id, runId), isShowing(db, demo)));
}
