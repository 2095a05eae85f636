import { env } from 'cloudflare:workers';
import { runFilterSchema, runRequestSchema } from '#core/api/runs.ts';
import { databaseOf } from '#db/client.ts';
import { chosenContender } from '#db/contenders.ts';
import { searchRuns } from '#db/runs.ts';
import { planRun } from '#heal/plan.ts';
import { startedResponse } from '#lib/server/receipts.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson, readQuery } from '#lib/server/request.ts';
import { resolveScenario } from '#lib/server/scenarios.ts';
import { inferenceOf } from '#runs/platform.ts';
import { startRun } from '#runs/start.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ url }) =>
  Response.json(await searchRuns(databaseOf(env), readQuery(url, runFilterSchema))),
);

export const POST: RequestHandler = endpoint(async ({ request, url, locals }) => {
  const { scenario: given, seed, conversation, ...choice } = await readJson(request, runRequestSchema);
  const { scenario, version } = await resolveScenario(given);
  const options = { ...(await chosenContender(databaseOf(env), choice)), seed, conversation };
  const spec = await planRun(await inferenceOf(env), scenario, options, version);
  const id = await startRun(env, spec, { ownerId: locals.caller?.id ?? null });
  return startedResponse(id, url);
});
