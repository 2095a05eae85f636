import { env } from 'cloudflare:workers';
import { publicUrlOf } from '#auth/gate.ts';
import { createSignInLink } from '#auth/links.ts';
import { databaseOf } from '#db/client.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = async ({ request }) => {
  const token = await createSignInLink(databaseOf(env));
  return Response.json({ url: `${publicUrlOf(request, env)}/sign-in?token=${token}` }, { status: 201 });
};
