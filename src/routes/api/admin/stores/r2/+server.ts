import { env } from 'cloudflare:workers';
import { keyQuerySchema } from '#code/stores.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { readUpload } from '#lib/server/upload.ts';
import type { RequestHandler } from './$types';

export const PUT: RequestHandler = endpoint(async ({ request, url }) => {
  const { key } = readQuery(url, keyQuerySchema);
  const text = await readUpload(request);
  await env.GUEST_R2.put(key, text);
  return Response.json({ key, bytes: Buffer.byteLength(text) });
});

export const DELETE: RequestHandler = endpoint(async ({ url }) => {
  await env.GUEST_R2.delete(readQuery(url, keyQuerySchema).key);
  return Response.json({ ok: true });
});
