import type { RequestEvent } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import { mayManage, readableRun } from '#auth/access.ts';
import { publicUrlOf, type Caller } from '#auth/gate.ts';
import { Refusal } from '#core/errors.ts';
import type { RunSummary } from '#core/api/runs.ts';
import { databaseOf } from '#db/client.ts';
import { readDocument, summaryOf, type RunRow } from '#db/runs.ts';

interface RunHeader {
  run: RunSummary;
  /** The permalink. */
  url: string;
  member: boolean;
  manager: boolean;
}

/** A run that the caller may share, cancel or delete. */
export async function managedRun(id: string, caller: Caller | null): Promise<RunRow> {
  const run = await readableRun(databaseOf(env), id, caller);
  if (mayManage(run, caller)) return run;
  throw new Refusal('Only the member who started this run, or an admin, may do this.', 403);
}

/** What the run was given, hidden fixtures included. For members only. */
export async function inputJson(run: RunRow, caller: Caller | null): Promise<string> {
  if (run.kind === 'code')
    throw new Refusal('A code run has no private input. Its receipt holds the request.', 404);
  if (run.kind === 'repo' && !mayManage(run, caller))
    throw new Refusal(
      "A task's addresses may hold credentials, so only its owner or an admin may read or repeat it.",
      403,
    );
  const json = await readDocument(databaseOf(env), run.id, 'input');
  if (json === null) throw new Refusal('This run has not ended. Its input is stored with its receipt.', 404);
  return json;
}

/** A code run is over before it is stored, and has no Durable Object. */
export function objectOf({ id, kind }: RunRow): ReturnType<Env['RUN']['getByName']> | null {
  return kind === 'code' ? null : env.RUN.getByName(id);
}

/** What the header of a run's page and of its receipt needs. */
export function headerOf(run: RunRow, { request, locals: { caller } }: RequestEvent): RunHeader {
  return {
    run: summaryOf(run, { member: caller !== null }),
    url: `${publicUrlOf(request, env)}/receipts/${run.id}`,
    member: caller !== null,
    manager: mayManage(run, caller),
  };
}
