import { env } from 'cloudflare:workers';
import { publicKeyOf } from '#core/signing.ts';
import { verifyReceipt } from '#heal/proof/index.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readText } from '#lib/server/request.ts';
import { sandboxOf, settingsOf } from '#runs/platform.ts';
import type { RequestHandler } from './$types';

/** The body is the receipt itself, since parsing it first would hide a repeated key. */
export const POST: RequestHandler = endpoint(async ({ request }) => {
  const { MOLT_SIGNING_KEY } = await settingsOf(env);
  const own = MOLT_SIGNING_KEY
    ? [{ publicKey: publicKeyOf(MOLT_SIGNING_KEY), origin: "this instance's key" }]
    : [];
  return Response.json(await verifyReceipt(sandboxOf(env), await readText(request), own));
});
