import { env } from 'cloudflare:workers';
import { publicUrlOf } from '#auth/gate.ts';
import { databaseOf } from '#db/client.ts';
import { setShared } from '#db/runs.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { managedRun } from '#lib/server/runs.ts';
import type { RequestHandler } from './$types';

const share = (shared: boolean): RequestHandler =>
  endpoint(async ({ params, locals, request }) => {
    const { id } = await managedRun(params.id, locals.caller);
    await setShared(databaseOf(env), id, shared);
    return Response.json({ id, shared, url: `${publicUrlOf(request, env)}/receipts/${id}` });
  });

export const PUT: RequestHandler = share(true);
export const DELETE: RequestHandler = share(false);
