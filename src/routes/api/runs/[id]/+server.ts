import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import { databaseOf } from '#db/client.ts';
import { deleteRun, summaryOf, type RunRow } from '#db/runs.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { asksToWait } from '#lib/server/request.ts';
import { managedRun, objectOf } from '#lib/server/runs.ts';
import { runEnded } from '#runs/reach.ts';
import type { RequestHandler } from './$types';

/** Under the time after which clients and proxies give up on a request. */
const LONGEST_WAIT_MS = 20_000;

export const GET: RequestHandler = endpoint(async ({ params, locals, url }) => {
  const read = (): Promise<RunRow> => readableRun(databaseOf(env), params.id, locals.caller);
  const run = await read();
  const waits = run.status !== 'ended' && asksToWait(url);
  if (waits) await runEnded(env, run.id, LONGEST_WAIT_MS);
  return Response.json(summaryOf(waits ? await read() : run, { member: true }));
});

export const DELETE: RequestHandler = endpoint(async ({ params, locals }) => {
  const run = await managedRun(params.id, locals.caller);
  // The row goes last, so that a deletion that is interrupted can be repeated.
  await objectOf(run)?.erase();
  if (run.suiteId) await env.SUITE.getByName(run.suiteId).forget(run.id);
  await deleteRun(databaseOf(env), run.id);
  return Response.json({ id: run.id });
});
