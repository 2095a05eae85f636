import { env } from 'cloudflare:workers';
import { clearNamedStore, keyQuerySchema } from '#code/stores.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import type { RequestHandler } from './$types';

export const DELETE: RequestHandler = endpoint(async ({ url }) => {
  await clearNamedStore(env, readQuery(url, keyQuerySchema).key);
  return Response.json({ ok: true });
});
