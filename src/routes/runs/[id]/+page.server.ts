import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import { databaseOf } from '#db/client.ts';
import { summaryOf } from '#db/runs.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => ({
    run: summaryOf(await readableRun(databaseOf(env), event.params.id, event.locals.caller)),
  }));
