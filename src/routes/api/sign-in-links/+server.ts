import { env } from 'cloudflare:workers';
import { publicUrlOf } from '#auth/gate.ts';
import { createSignInLink } from '#auth/links.ts';
import { findMember } from '#auth/members.ts';
import { databaseOf } from '#db/client.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { signInLinkSchema } from '#lib/server/schemas.ts';
import type { RequestHandler } from './$types';

/** A link for the named user; else for the caller, or for the first admin if the caller has no account. */
export const POST: RequestHandler = endpoint(async ({ request, locals }) => {
  const db = databaseOf(env);
  const bare = !request.body || request.headers.get('content-length') === '0';
  const { user } = bare ? {} : await readJson(request, signInLinkSchema);
  const named = user ? await findMember(db, { name: user }) : null;
  const createdBy = locals.caller?.id ?? null;
  const token = await createSignInLink(db, { userId: named?.id ?? createdBy, createdBy });
  locals.audit = `Made a one-time sign-in link${named ? ` for ${named.name}` : ''}`;
  return Response.json({ url: `${publicUrlOf(request, env)}/sign-in?token=${token}` }, { status: 201 });
});
