import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { addScenarios, managedSuite } from '#lib/server/suites.ts';
import { moreScenariosSchema } from '#suite/request.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async (event) => {
  await managedSuite(event);
  await addScenarios(event.params.id, (await readJson(event.request, moreScenariosSchema)).scenarios);
  return Response.json({ id: event.params.id });
});
