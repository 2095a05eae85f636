import { env } from 'cloudflare:workers';
import { withdrawInvitation } from '#auth/invitations.ts';
import { databaseOf } from '#db/client.ts';
import { endpoint } from '#lib/server/refuse.ts';
import type { RequestHandler } from './$types';

export const DELETE: RequestHandler = endpoint(async ({ params, locals }) => {
  await withdrawInvitation(databaseOf(env), params.id);
  locals.audit = 'Withdrew an invitation';
  return Response.json({ id: params.id });
});
