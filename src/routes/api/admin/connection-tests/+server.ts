import { env } from 'cloudflare:workers';
import { testConnection } from '#inference/connection-test.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { connectionTestSchema } from '#lib/server/schemas.ts';
import { inferenceOf } from '#runs/platform.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async ({ request, locals }) => {
  const { provider, model } = await readJson(request, connectionTestSchema);
  locals.audit = `Tested the connection to ${provider}`;
  return Response.json(await testConnection(await inferenceOf(env), provider, model));
});
