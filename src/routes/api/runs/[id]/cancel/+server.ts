import { endpoint } from '#lib/server/refuse.ts';
import { managedRun, objectOf } from '#lib/server/runs.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async ({ params, locals }) => {
  const run = await managedRun(params.id, locals.caller);
  await objectOf(run)?.cancel();
  return Response.json({ id: run.id });
});
