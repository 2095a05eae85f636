import { redirect } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { readableRun } from '#auth/access.ts';
import { runFilterSchema } from '#core/api/runs.ts';
import { databaseOf } from '#db/client.ts';
import { neighboursOf, resolveNames } from '#db/runs.ts';
import { readReceipt, signatureStatus } from '#lib/server/receipts.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { headerOf } from '#lib/server/runs.ts';
import type { PageServerLoad } from './$types';

const placeSchema = runFilterSchema.extend({ via: z.enum(['gallery', 'triage']) });

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const db = databaseOf(env);
    const { caller } = event.locals;
    const run = await readableRun(db, event.params.id, caller);
    // The only run under way that a visitor may read is the demo's.
    if (run.status !== 'ended') redirect(303, caller ? `/runs/${run.id}` : `/demo?run=${run.id}`);
    // Other sites add parameters of their own to links, and those must not spoil a permalink.
    const listed = placeSchema.shape.via.safeParse(event.url.searchParams.get('via')).success;
    const place = listed ? readQuery(event.url, placeSchema) : null;
    // In triage, a run's neighbours are those of its group.
    const group = place?.via === 'triage' && {
      kind: run.kind,
      scenario: run.title,
      contender: run.contender ?? undefined,
      reason: run.reason ?? undefined,
    };
    const query =
      place && (await resolveNames(db, { ...place, ...group, partial: '1', sharedOnly: !caller }));
    const [receipt, neighbours] = await Promise.all([
      readReceipt(run.id),
      query && neighboursOf(db, run, query),
    ]);
    return {
      header: headerOf(run, event),
      receipt,
      signature: await signatureStatus(receipt),
      list: place && neighbours && { place, ...neighbours },
    };
  });
