import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import { publicUrlOf } from '#auth/gate.ts';
import { databaseOf } from '#db/client.ts';
import { setShared } from '#db/runs.ts';
import { endpoint } from '#lib/server/refuse.ts';
import type { RequestHandler } from './$types';

const share = (shared: boolean): RequestHandler =>
  endpoint(async ({ params, locals, request }) => {
    const db = databaseOf(env);
    const { id } = await readableRun(db, params.id, locals.caller);
    await setShared(db, id, shared);
    return Response.json({ id, shared, url: `${publicUrlOf(request, env)}/receipts/${id}` });
  });

export const PUT: RequestHandler = share(true);
export const DELETE: RequestHandler = share(false);
