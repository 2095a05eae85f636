import { Refusal } from '#core/errors.ts';
import { ownPublicKey } from '#lib/server/receipts.ts';
import { endpoint } from '#lib/server/refuse.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async () => {
  const publicKey = await ownPublicKey();
  if (!publicKey) throw new Refusal('MOLT_SIGNING_KEY is not set, so this instance has no key.', 404);
  return Response.json({ algorithm: 'Ed25519', publicKey });
});
