import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import type { Caller } from '#auth/gate.ts';
import type { CodeReceipt } from '#core/code/result.ts';
import { Refusal } from '#core/errors.ts';
import { databaseOf } from '#db/client.ts';
import { receiptJson } from '#lib/server/receipts.ts';

export async function codeReceipt(id: string, caller: Caller | null): Promise<CodeReceipt> {
  const run = await readableRun(databaseOf(env), id, caller).catch((error) => {
    if (error instanceof Refusal && error.status === 404) return null;
    throw error;
  });
  if (run?.kind !== 'code') throw new Refusal('result not found', 404);
  return JSON.parse(await receiptJson(run.id)) as CodeReceipt;
}
