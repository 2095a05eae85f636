import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { Refusal } from '#core/errors.ts';
import { runRequestSchema } from '#core/api/runs.ts';
import { checkScenario, unscored } from '#subjects/function/check/index.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { resolveScenario } from '#lib/server/scenarios.ts';
import { sandboxOf } from '#runs/platform.ts';
import type { RequestHandler } from './$types';

const bodySchema = z.object({ scenario: runRequestSchema.shape.scenario });

export const POST: RequestHandler = endpoint(async ({ request }) => {
  const body = await readJson(request, bodySchema);
  try {
    const { scenario } = await resolveScenario(body.scenario);
    return Response.json(await checkScenario(sandboxOf(env), scenario));
  } catch (error) {
    // Finding a scenario invalid is this route's job, not a failure of the request.
    if (error instanceof Refusal && error.problems.length > 0) return Response.json(unscored(error.problems));
    throw error;
  }
});
