import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import { databaseOf } from '#db/client.ts';
import { endpoint } from '#lib/server/refuse.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async ({ params, locals }) => {
  const { id } = await readableRun(databaseOf(env), params.id, locals.caller);
  await env.RUN.getByName(id).cancel();
  return Response.json({ id });
});
