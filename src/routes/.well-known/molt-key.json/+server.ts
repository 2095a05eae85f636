import { env } from 'cloudflare:workers';
import { Refusal } from '#core/errors.ts';
import { publicKeyOf } from '#core/signing.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { settingsOf } from '#runs/platform.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async () => {
  const { MOLT_SIGNING_KEY } = await settingsOf(env);
  if (!MOLT_SIGNING_KEY) throw new Refusal('MOLT_SIGNING_KEY is not set, so this instance has no key.', 404);
  return Response.json({ algorithm: 'Ed25519', publicKey: publicKeyOf(MOLT_SIGNING_KEY) });
});
