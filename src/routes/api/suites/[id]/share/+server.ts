import { env } from 'cloudflare:workers';
import { publicUrlOf } from '#auth/gate.ts';
import { databaseOf } from '#db/client.ts';
import { setSharing } from '#db/suites.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { managedSuite } from '#lib/server/suites.ts';
import { shareQuerySchema } from '#suite/request.ts';
import type { RequestHandler } from './$types';

const share = (shared: boolean): RequestHandler =>
  endpoint(async (event) => {
    const { id } = event.params;
    await managedSuite(event);
    const receipts = shared && readQuery(event.url, shareQuerySchema).receipts;
    await setSharing(databaseOf(env), id, receipts ? 'receipts' : shared ? 'report' : 'private');
    return Response.json({ id, shared, receipts, url: `${publicUrlOf(event.request, env)}/suites/${id}` });
  });

export const PUT: RequestHandler = share(true);
export const DELETE: RequestHandler = share(false);
