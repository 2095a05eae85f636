import { env } from 'cloudflare:workers';
import { databaseOf } from '#db/client.ts';
import { listContenders } from '#db/contenders.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = async () =>
  Response.json({ contenders: await listContenders(databaseOf(env)) });
