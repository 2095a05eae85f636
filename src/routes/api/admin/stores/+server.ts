import { env } from 'cloudflare:workers';
import { prefixQuerySchema, storeContents } from '#code/stores.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ url }) =>
  Response.json(await storeContents(env, readQuery(url, prefixQuerySchema).prefix)),
);
