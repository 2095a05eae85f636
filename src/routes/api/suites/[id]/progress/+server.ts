import { env } from 'cloudflare:workers';
import { endpoint } from '#lib/server/refuse.ts';
import { noSuchSuite, readableSuite } from '#lib/server/suites.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ params, locals }) => {
  const { id } = await readableSuite(params.id, locals.caller);
  const progress = await env.SUITE.getByName(id).progress();
  if (!progress) throw noSuchSuite();
  return Response.json(progress);
});
