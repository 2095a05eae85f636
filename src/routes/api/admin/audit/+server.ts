import { env } from 'cloudflare:workers';
import { listAudit } from '#db/audit.ts';
import { databaseOf } from '#db/client.ts';
import { auditQuerySchema } from '#lib/server/audit.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ url }) =>
  Response.json(await listAudit(databaseOf(env), readQuery(url, auditQuerySchema).cursor)),
);
