import { scenarioFilterSchema } from '#core/scenario/saved.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { archivableBy, listScenarios } from '#lib/server/scenarios.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const filter = readQuery(event.url, scenarioFilterSchema);
    const page = await listScenarios(filter);
    const names = page.scenarios.map(({ name }) => name);
    return { filter, ...page, archivable: await archivableBy(event.locals.caller, names) };
  });
