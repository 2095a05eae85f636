import { scenarioFilterSchema } from '#core/scenario/saved.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { saveResponse } from '#lib/server/scenario-writes.ts';
import { listScenarios } from '#lib/server/scenarios.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ url }) =>
  Response.json(await listScenarios(readQuery(url, scenarioFilterSchema))),
);

export const POST: RequestHandler = endpoint(({ request, locals }) => saveResponse(request, locals.caller));
