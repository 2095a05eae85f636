import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import { databaseOf } from '#db/client.ts';
import { deleteRun, summaryOf } from '#db/runs.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { managedRun, objectOf } from '#lib/server/runs.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ params, locals }) =>
  Response.json(summaryOf(await readableRun(databaseOf(env), params.id, locals.caller))),
);

export const DELETE: RequestHandler = endpoint(async ({ params, locals }) => {
  const run = await managedRun(params.id, locals.caller);
  // The row goes last, so that a deletion that is interrupted can be repeated.
  await objectOf(run)?.erase();
  if (run.suiteId) await env.SUITE.getByName(run.suiteId).forget(run.id);
  await deleteRun(databaseOf(env), run.id);
  return Response.json({ id: run.id });
});
