import { env } from 'cloudflare:workers';
import { databaseOf } from '#db/client.ts';
import { listSuites } from '#db/suites.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { suiteFilterSchema } from '#suite/request.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, () => listSuites(databaseOf(env), readQuery(event.url, suiteFilterSchema).cursor));
