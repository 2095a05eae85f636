import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { managedSuite, orRefuse } from '#lib/server/suites.ts';
import { retryQuerySchema } from '#suite/request.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async (event) => {
  const { maxCostUsd } = readQuery(event.url, retryQuerySchema);
  await orRefuse((await managedSuite(event)).retry(maxCostUsd));
  return Response.json({ id: event.params.id });
});
