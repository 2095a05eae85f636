import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import { databaseOf } from '#db/client.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { inputJson } from '#lib/server/runs.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ params, locals }) => {
  const run = await readableRun(databaseOf(env), params.id, locals.caller);
  return new Response(await inputJson(run, locals.caller), {
    headers: { 'content-type': 'application/json' },
  });
});
