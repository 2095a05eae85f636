import { Refusal } from '#core/errors.ts';
import type { Database } from '#db/client.ts';
import { findRun, type RunRow } from '#db/runs.ts';
import { signInRequired, type Caller } from './gate.ts';

/** Who may reach each route, by its id. A route that is not listed is for admins. */
export const ROUTE_ACCESS: Record<string, 'public' | 'member'> = {
  '/sign-in': 'public',
  // These two ask `readableRun`, which lets a visitor see only what is shared.
  '/receipts/[id]': 'public',
  '/receipts/[id].json': 'public',
  '/': 'member',
  '/sign-out': 'member',
  '/runs/[id]': 'member',
  '/api/status': 'member',
  '/api/runs': 'member',
  '/api/runs/[id]': 'member',
  '/api/runs/[id]/cancel': 'member',
  '/api/runs/[id]/share': 'member',
};

export function checkAccess(routeId: string, caller: Caller | null): void {
  const access = ROUTE_ACCESS[routeId] ?? 'admin';
  if (access === 'public') return;
  if (!caller) throw signInRequired();
  if (access === 'admin' && caller.role !== 'admin') throw new Refusal('Only an admin may do this.', 403);
}

/** A visitor cannot tell a private run from one that does not exist. */
export async function readableRun(db: Database, id: string, caller: Caller | null): Promise<RunRow> {
  const run = await findRun(db, id);
  if (run && (caller || (run.shared && run.status === 'ended'))) return run;
  throw caller ? new Refusal('There is no such run.', 404) : signInRequired();
}
