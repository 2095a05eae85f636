import { endpoint } from '#lib/server/refuse.ts';
import { readJson, readQuery } from '#lib/server/request.ts';
import { createSuite, suitePage } from '#lib/server/suites.ts';
import { suiteFilterSchema, suiteRequestSchema } from '#suite/request.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ url }) =>
  Response.json(await suitePage(readQuery(url, suiteFilterSchema).cursor)),
);

export const POST: RequestHandler = endpoint(async ({ request, locals }) => {
  const id = await createSuite(await readJson(request, suiteRequestSchema), locals.caller?.id ?? null);
  return Response.json({ id }, { status: 202 });
});
