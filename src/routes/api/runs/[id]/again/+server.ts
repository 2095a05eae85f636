import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import { Refusal } from '#core/errors.ts';
import { runOptionsSchema } from '#core/run-request.ts';
import { databaseOf } from '#db/client.ts';
import { planHeal } from '#heal/plan.ts';
import { inputJson, readReceipt } from '#lib/server/receipts.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { inferenceOf } from '#runs/platform.ts';
import { startRun } from '#runs/start.ts';
import type { RequestHandler } from './$types';

/** Starts a new run with the scenario, agent, model and seed of one that has ended. */
export const POST: RequestHandler = endpoint(async ({ params, locals }) => {
  const { id } = await readableRun(databaseOf(env), params.id, locals.caller);
  const receipt = await readReceipt(id);
  if (receipt.kind !== 'heal')
    throw new Refusal(`Only a heal run can be run again, and this is a ${receipt.kind} run.`);
  const { agent, seed, scenario } = receipt;
  const options = runOptionsSchema.parse({ agent: agent.name, model: agent.model ?? undefined, seed });
  const spec = await planHeal(
    await inferenceOf(env),
    JSON.parse(await inputJson(id)),
    options,
    scenario.version,
  );
  return Response.json(
    { id: await startRun(env, spec, { ownerId: locals.caller?.id ?? null }) },
    { status: 202 },
  );
});
