import { redirect } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import { databaseOf } from '#db/client.ts';
import { readReceipt, signatureStatus } from '#lib/server/receipts.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { headerOf } from '#lib/server/runs.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const run = await readableRun(databaseOf(env), event.params.id, event.locals.caller);
    // A code run has no events to watch.
    if (run.kind === 'code') redirect(303, `/receipts/${run.id}`);
    const signature = run.status === 'ended' ? await signatureStatus(await readReceipt(run.id)) : null;
    return { header: headerOf(run, event), signature };
  });
