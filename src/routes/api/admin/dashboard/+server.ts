import { env } from 'cloudflare:workers';
import { dashboardQuerySchema } from '#core/api/dashboard.ts';
import { databaseOf } from '#db/client.ts';
import { readDashboard } from '#db/dashboard.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ url }) =>
  Response.json(await readDashboard(databaseOf(env), readQuery(url, dashboardQuerySchema).days)),
);
