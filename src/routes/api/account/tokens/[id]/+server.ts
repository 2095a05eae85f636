import { env } from 'cloudflare:workers';
import { revokeToken } from '#auth/tokens.ts';
import { databaseOf } from '#db/client.ts';
import { accountOf } from '#lib/server/account.ts';
import { endpoint } from '#lib/server/refuse.ts';
import type { RequestHandler } from './$types';

/** An admin may revoke anyone's token. */
export const DELETE: RequestHandler = endpoint(async (event) => {
  const { locals, params } = event;
  const owner = locals.caller?.role === 'admin' ? undefined : (await accountOf(event)).id;
  locals.audit = `Revoked the API token ${await revokeToken(databaseOf(env), params.id, owner)}`;
  return Response.json({ id: params.id });
});
