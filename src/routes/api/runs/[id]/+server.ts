import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import { databaseOf } from '#db/client.ts';
import { summaryOf } from '#db/runs.ts';
import { endpoint } from '#lib/server/refuse.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ params, locals }) =>
  Response.json(summaryOf(await readableRun(databaseOf(env), params.id, locals.caller))),
);
