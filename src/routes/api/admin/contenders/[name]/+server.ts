import { env } from 'cloudflare:workers';
import { settleContender } from '#agents/contenders.ts';
import { contenderSchema } from '#core/agent/contender.ts';
import { contenderNameSchema } from '#core/api/contenders.ts';
import { validate } from '#core/validate.ts';
import { databaseOf } from '#db/client.ts';
import { deleteContender, saveContender } from '#db/contenders.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { inferenceOf } from '#runs/platform.ts';
import type { RequestHandler } from './$types';

export const PUT: RequestHandler = endpoint(async ({ params, request, locals }) => {
  const name = validate('The name', contenderNameSchema, params.name);
  const contender = await readJson(request, contenderSchema);
  // The admin hears of a contender that cannot run, and not the member who picks it.
  await settleContender(await inferenceOf(env), contender);
  await saveContender(databaseOf(env), name, contender);
  locals.audit = `Saved the contender ${name}`;
  return Response.json({ name, ...contender });
});

export const DELETE: RequestHandler = endpoint(async ({ params: { name }, locals }) => {
  await deleteContender(databaseOf(env), name);
  locals.audit = `Deleted the contender ${name}`;
  return Response.json({ ok: true });
});
