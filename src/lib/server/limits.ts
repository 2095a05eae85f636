import { env } from 'cloudflare:workers';
import type { Caps } from '#core/api/preferences.ts';
import { databaseOf } from '#db/client.ts';
import { liveRuns, type LiveRuns } from '#db/dashboard.ts';
import { configurationOf } from '#db/settings.ts';
import { spentOf, type CapName } from '#db/spending.ts';

/** The spending caps, and how much of each is used or held. */
export async function capsInUse(): Promise<{ caps: Caps; spent: Record<CapName, number> }> {
  const [{ caps }, spent] = await Promise.all([configurationOf(env), spentOf(databaseOf(env), true)]);
  return { caps, spent };
}

export async function queueState(): Promise<{ concurrency: number; running: LiveRuns; queued: LiveRuns }> {
  const db = databaseOf(env);
  const [{ settings }, running, queued] = await Promise.all([
    configurationOf(env),
    liveRuns(db, 'running'),
    liveRuns(db, 'queued'),
  ]);
  return { concurrency: settings.MOLT_CONCURRENCY, running, queued };
}
