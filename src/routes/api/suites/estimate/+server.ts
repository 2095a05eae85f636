import { env } from 'cloudflare:workers';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { estimateSuite } from '#suite/estimate.ts';
import { estimateRequestSchema } from '#suite/request.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async ({ request }) =>
  Response.json(await estimateSuite(env, await readJson(request, estimateRequestSchema))),
);
