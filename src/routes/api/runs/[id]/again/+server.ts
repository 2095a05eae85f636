import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import type { Caller } from '#auth/gate.ts';
import type { Contender } from '#core/agent/contender.ts';
import { Refusal } from '#core/errors.ts';
import { runOptionsSchema } from '#core/api/runs.ts';
import { databaseOf } from '#db/client.ts';
import { readDocument, type RunRow } from '#db/runs.ts';
import { planRun } from '#heal/plan.ts';
import { readReceipt } from '#lib/server/receipts.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { inputJson } from '#lib/server/runs.ts';
import { startTask } from '#tasks/start.ts';
import { inferenceOf } from '#runs/platform.ts';
import { startRun } from '#runs/start.ts';
import type { RequestHandler } from './$types';

/** The new run is the caller's, and may do only what the caller may. */
async function startAgain(run: RunRow, caller: Caller | null): Promise<string> {
  const receipt = await readReceipt(run.id);
  if (receipt.kind === 'code')
    throw new Refusal('To run code again, open its receipt and fork it in Compose.');
  const ownerId = caller?.id ?? null;
  const input = JSON.parse(await inputJson(run, caller));
  // The first release stored no contender. Its task configs and receipts say all that there was to one.
  const stored = await readDocument(databaseOf(env), run.id, 'contender');
  const kept: Contender | undefined = stored ? JSON.parse(stored) : undefined;
  if (receipt.kind === 'repo')
    return startTask(env, input, { ownerId, admin: caller?.role === 'admin', contender: kept });
  const { agent, seed, scenario, editFormat, conversation } = receipt;
  const contender = kept ?? { agent: agent.name, model: agent.model ?? undefined, editFormat };
  const options = runOptionsSchema.parse({ ...contender, seed, conversation });
  return startRun(env, await planRun(await inferenceOf(env), input, options, scenario.version), { ownerId });
}

export const POST: RequestHandler = endpoint(async ({ params, locals: { caller } }) => {
  const run = await readableRun(databaseOf(env), params.id, caller);
  return Response.json({ id: await startAgain(run, caller) }, { status: 202 });
});
