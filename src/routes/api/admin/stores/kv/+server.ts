import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { keyQuerySchema, loadKeys } from '#code/stores.ts';
import { parseKeepingDigits } from '#core/code/exact-json.ts';
import { Refusal } from '#core/errors.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson, readQuery } from '#lib/server/request.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ url }) => {
  const value = await env.GUEST_KV.get(readQuery(url, keyQuerySchema).key);
  if (value === null) throw new Refusal('There is no such key.', 404);
  return Response.json({ value });
});

export const PUT: RequestHandler = endpoint(async ({ request }) =>
  Response.json({ stored: await loadKeys(env, await readJson(request, z.unknown(), parseKeepingDigits)) }),
);

export const DELETE: RequestHandler = endpoint(async ({ url }) => {
  await env.GUEST_KV.delete(readQuery(url, keyQuerySchema).key);
  return Response.json({ ok: true });
});
