import { env } from 'cloudflare:workers';
import { createToken, listTokens } from '#auth/tokens.ts';
import { databaseOf } from '#db/client.ts';
import { accountOf, browserAccountOf } from '#lib/server/account.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { newTokenSchema } from '#lib/server/schemas.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async (event) =>
  Response.json({ tokens: await listTokens(databaseOf(env), (await accountOf(event)).id) }),
);

export const POST: RequestHandler = endpoint(async (event) => {
  const { id } = await browserAccountOf(event);
  const { name } = await readJson(event.request, newTokenSchema);
  event.locals.audit = `Made the API token ${name}`;
  return Response.json(await createToken(databaseOf(env), id, name), { status: 201 });
});
