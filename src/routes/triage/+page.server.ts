import { env } from 'cloudflare:workers';
import { runFilterSchema } from '#core/api/runs.ts';
import { databaseOf } from '#db/client.ts';
import { filterSuggestions, resolveNames } from '#db/runs.ts';
import { triage } from '#db/triage.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const db = databaseOf(env);
    const filter = readQuery(event.url, runFilterSchema.omit({ cursor: true }));
    const query = await resolveNames(db, { ...filter, partial: '1' });
    const [failures, suggestions] = await Promise.all([triage(db, query), filterSuggestions(db, false)]);
    return { ...failures, filter, suggestions };
  });
