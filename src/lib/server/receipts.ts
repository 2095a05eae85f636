import { env } from 'cloudflare:workers';
import { Refusal } from '#core/errors.ts';
import { databaseOf } from '#db/client.ts';
import { readDocument } from '#db/runs.ts';

/** The receipt exactly as it was stored. */
export async function receiptJson(id: string): Promise<string> {
  const json = await readDocument(databaseOf(env), id, 'receipt');
  if (json === null) throw new Refusal('This run has not ended, so it has no receipt yet.', 404);
  return json;
}

export async function receiptResponse(id: string): Promise<Response> {
  return new Response(await receiptJson(id), { headers: { 'content-type': 'application/json' } });
}
