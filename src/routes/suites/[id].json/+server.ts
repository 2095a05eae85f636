import { endpoint } from '#lib/server/refuse.ts';
import { readableSuite, readReport } from '#lib/server/suites.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ params, locals: { caller } }) =>
  Response.json(await readReport(await readableSuite(params.id, caller), caller)),
);
