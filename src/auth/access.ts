import { Refusal } from '#core/errors.ts';
import type { Database } from '#db/client.ts';
import { findRun, type RunRow } from '#db/runs.ts';
import { readDemo } from '#db/settings.ts';
import { signInRequired, type Caller } from './gate.ts';
import { accessTo } from './routes.ts';

/** Stands in the place of an account as the owner of the runs that visitors start. */
export const DEMO_OWNER = 'demo';

export function checkAccess(routeId: string, caller: Caller | null): void {
  const access = accessTo(routeId);
  if (access === 'public') return;
  if (!caller) throw signInRequired();
  if (access === 'admin' && caller.role !== 'admin') throw new Refusal('Only an admin may do this.', 403);
}

/** A visitor cannot tell a private run from one that does not exist. */
export async function readableRun(db: Database, id: string, caller: Caller | null): Promise<RunRow> {
  const run = await findRun(db, id);
  if (run && (caller || (run.shared && run.status === 'ended'))) return run;
  if (run?.ownerId === DEMO_OWNER && (await readDemo(db)).enabled) return run;
  throw caller ? new Refusal('There is no such run.', 404) : signInRequired();
}
