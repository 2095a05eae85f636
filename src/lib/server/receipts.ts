import { env } from 'cloudflare:workers';
import { Refusal } from '#core/errors.ts';
import type { Receipt } from '#core/receipt.ts';
import { publicKeyOf, signatureHolds } from '#core/signing.ts';
import { databaseOf } from '#db/client.ts';
import { readDocument } from '#db/runs.ts';
import type { SignatureStatus } from '#lib/receipt/signature.ts';
import { settingsOf } from '#runs/platform.ts';

/** The receipt exactly as it was stored. */
export async function receiptJson(id: string): Promise<string> {
  const json = await readDocument(databaseOf(env), id, 'receipt');
  if (json === null) throw new Refusal('This run has not ended, so it has no receipt yet.', 404);
  return json;
}

export async function receiptResponse(id: string): Promise<Response> {
  return new Response(await receiptJson(id), { headers: { 'content-type': 'application/json' } });
}

export async function readReceipt(id: string): Promise<Receipt> {
  return JSON.parse(await receiptJson(id));
}

export async function signatureStatus(receipt: Receipt): Promise<SignatureStatus> {
  if (!signatureHolds(receipt)) return 'broken';
  const { MOLT_SIGNING_KEY } = await settingsOf(env);
  return MOLT_SIGNING_KEY && publicKeyOf(MOLT_SIGNING_KEY) === receipt.signature.publicKey
    ? 'ours'
    : 'foreign';
}
