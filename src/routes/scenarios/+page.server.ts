import { scenarioFilterSchema } from '#core/scenario/saved.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { listScenarios } from '#lib/server/scenarios.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const filter = readQuery(event.url, scenarioFilterSchema);
    return { filter, ...(await listScenarios(filter)) };
  });
