import { env } from 'cloudflare:workers';
import { runFilterSchema } from '#core/api/runs.ts';
import { databaseOf } from '#db/client.ts';
import { filterSuggestions, searchRuns } from '#db/runs.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const db = databaseOf(env);
    const filter = readQuery(event.url, runFilterSchema);
    const sharedOnly = !event.locals.caller;
    const [page, suggestions] = await Promise.all([
      searchRuns(db, { ...filter, partial: '1', sharedOnly }),
      filterSuggestions(db, sharedOnly),
    ]);
    return { ...page, filter, suggestions };
  });
