import { env } from 'cloudflare:workers';
import { Refusal } from '#core/errors.ts';
import type { Receipt } from '#core/receipt/receipt.ts';
import { publicKeyOf, signatureHolds } from '#core/receipt/signing.ts';
import { databaseOf } from '#db/client.ts';
import { readDocument } from '#db/runs.ts';
import type { SignatureStatus } from '#lib/receipt/signature.ts';
import { settingsOf } from '#runs/platform.ts';
import { runEnded } from '#runs/reach.ts';
import { asksToWait } from './request.ts';

/** The receipt exactly as it was stored. */
export async function receiptJson(id: string): Promise<string> {
  const json = await readDocument(databaseOf(env), id, 'receipt');
  if (json === null) throw new Refusal('This run has not ended, so it has no receipt yet.', 404);
  return json;
}

export async function receiptResponse(id: string): Promise<Response> {
  return new Response(await receiptJson(id), { headers: { 'content-type': 'application/json' } });
}

/** The answer to a request that has started a run: its id, or with `?wait=1` its receipt. */
export async function startedResponse(id: string, url: URL): Promise<Response> {
  if (!asksToWait(url)) return Response.json({ id }, { status: 202 });
  await runEnded(env, id);
  return receiptResponse(id);
}

export async function readReceipt(id: string): Promise<Receipt> {
  return JSON.parse(await receiptJson(id));
}

/** The key with which this instance's receipts verify, if it can sign any. */
export async function ownPublicKey(): Promise<string | null> {
  const { MOLT_SIGNING_KEY } = await settingsOf(env);
  return MOLT_SIGNING_KEY ? publicKeyOf(MOLT_SIGNING_KEY) : null;
}

export async function signatureStatus(receipt: Receipt): Promise<SignatureStatus> {
  if (!signatureHolds(receipt)) return 'broken';
  return (await ownPublicKey()) === receipt.signature.publicKey ? 'ours' : 'foreign';
}
