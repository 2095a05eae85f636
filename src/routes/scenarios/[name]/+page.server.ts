import { versionedName } from '#core/scenario/saved.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { archivableBy, readHistory, resolveScenario } from '#lib/server/scenarios.ts';
import { scenarioQuerySchema } from '#lib/server/schemas.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const history = await readHistory(event.params.name);
    const { name, version } = history;
    const { against = (version ?? 1) - 1 } = readQuery(event.url, scenarioQuerySchema);
    const archivable = (await archivableBy(event.locals.caller, [name])).length > 0;
    return {
      ...history,
      archivable,
      older: against > 0 ? await resolveScenario(versionedName(name, against)) : null,
    };
  });
