import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import type { HealReceipt } from '#core/receipt.ts';
import { databaseOf } from '#db/client.ts';
import { receiptJson } from '#lib/server/receipts.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const { id } = await readableRun(databaseOf(env), event.params.id, event.locals.caller);
    return { receipt: JSON.parse(await receiptJson(id)) as HealReceipt };
  });
