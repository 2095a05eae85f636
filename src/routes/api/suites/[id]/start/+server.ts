import { endpoint } from '#lib/server/refuse.ts';
import { managedSuite, orRefuse } from '#lib/server/suites.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async (event) => {
  await orRefuse((await managedSuite(event)).start());
  return Response.json({ id: event.params.id });
});
