import { DEMO_OWNER } from '#core/api/accounts.ts';
import { Refusal } from '#core/errors.ts';
import { logError } from '#core/log.ts';
import type { Ending } from '#core/receipt/verdict.ts';
import type { Database } from '#db/client.ts';
import { findRun, type RunRow } from '#db/runs.ts';
import { notReadable, signInRequired, type Caller } from './gate.ts';
import { accessTo } from './routes.ts';

/** An ERROR may name a provider's host, quote its reply or state the caps, and nobody chose to share a demo run. */
export function endingToShow({ id, ownerId }: Pick<RunRow, 'id' | 'ownerId'>, ending: Ending): Ending {
  if (ownerId !== DEMO_OWNER || ending.verdict !== 'ERROR' || ending.reason === 'cancelled') return ending;
  logError('A demo run ended in an ERROR', new Error(ending.message), { run: id });
  return { ...ending, message: "The demo could not finish this run. The cause is in the server's log." };
}

export function checkAccess(routeId: string, caller: Caller | null): void {
  const access = accessTo(routeId);
  if (access === 'public') return;
  if (!caller) throw signInRequired();
  if (access === 'admin' && caller.role !== 'admin') throw new Refusal('Only an admin may do this.', 403);
}

/** Whether the caller may share, cancel or delete a run or a suite. */
export function mayManage({ ownerId }: Pick<RunRow, 'ownerId'>, caller: Caller | null): boolean {
  return caller !== null && (caller.role === 'admin' || (ownerId !== null && ownerId === caller.id));
}

export async function readableRun(db: Database, id: string, caller: Caller | null): Promise<RunRow> {
  const run = await findRun(db, id);
  if (run && (caller || run.inDemo || (run.shared && run.status === 'ended'))) return run;
  throw notReadable('run', caller);
}
