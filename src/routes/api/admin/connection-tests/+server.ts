import { env } from 'cloudflare:workers';
import { connectionTestRequestSchema } from '#core/api/connection-test.ts';
import { testConnection } from '#inference/connection-test.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { inferenceOf } from '#runs/platform.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async ({ request, locals }) => {
  const { provider, model } = await readJson(request, connectionTestRequestSchema);
  locals.audit = `Tested the connection to ${provider}`;
  return Response.json(await testConnection(await inferenceOf(env), provider, model));
});
