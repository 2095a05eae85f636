import { env } from 'cloudflare:workers';
import { verifyReceipt } from '#subjects/function/proof/index.ts';
import { ownPublicKey } from '#lib/server/receipts.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readText } from '#lib/server/request.ts';
import { sandboxOf } from '#runs/platform.ts';
import type { RequestHandler } from './$types';

/** The body is the receipt itself, since parsing it first would hide a repeated key. */
export const POST: RequestHandler = endpoint(async ({ request }) => {
  const publicKey = await ownPublicKey();
  const own = publicKey ? [{ publicKey, origin: "this instance's key" }] : [];
  return Response.json(await verifyReceipt(sandboxOf(env), await readText(request), own));
});
