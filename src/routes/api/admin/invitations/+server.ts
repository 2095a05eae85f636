import { env } from 'cloudflare:workers';
import { publicUrlOf } from '#auth/gate.ts';
import { invite } from '#auth/invitations.ts';
import { databaseOf } from '#db/client.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { newInvitationSchema } from '#lib/server/schemas.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async ({ request, locals }) => {
  const terms = await readJson(request, newInvitationSchema);
  const { id, token } = await invite(databaseOf(env), { ...terms, createdBy: locals.caller?.id ?? null });
  locals.audit = `Invited ${terms.note || 'someone'} as ${terms.role}`;
  return Response.json({ id, url: `${publicUrlOf(request, env)}/invite/${token}` }, { status: 201 });
});
