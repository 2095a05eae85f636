import { testConnection } from '#lib/server/connection-test.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { connectionTestSchema } from '#lib/server/schemas.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async ({ request, locals }) => {
  const { provider } = await readJson(request, connectionTestSchema);
  locals.audit = `Tested the connection to ${provider}`;
  return Response.json(await testConnection(provider));
});
