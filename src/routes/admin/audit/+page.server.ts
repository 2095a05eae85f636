import { env } from 'cloudflare:workers';
import { listAudit } from '#db/audit.ts';
import { databaseOf } from '#db/client.ts';
import { auditQuerySchema } from '#lib/server/audit.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    return listAudit(databaseOf(env), readQuery(event.url, auditQuerySchema).cursor);
  });
