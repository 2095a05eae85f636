import { orErrorPage } from '#lib/server/refuse.ts';
import { readableSuite, readReport, suitePage } from '#lib/server/suites.ts';
import { compareSuites } from '#suite/compare.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const { caller } = event.locals;
    const { suites } = await suitePage();
    const laterId = event.url.searchParams.get('later') ?? suites[0]?.id;
    const earlierId =
      event.url.searchParams.get('earlier') ?? suites[suites.findIndex(({ id }) => id === laterId) + 1]?.id;
    const [earlier, later] = await Promise.all(
      [earlierId, laterId].map(async (id) =>
        id ? readReport(await readableSuite(id, caller), caller) : null,
      ),
    );
    const known = new Map([...suites, later, earlier].flatMap((suite) => (suite ? [[suite.id, suite]] : [])));
    return {
      choices: Array.from(known.values(), ({ id, name, createdAt }) => ({ id, name, createdAt })),
      ids: { earlier: earlierId, later: laterId },
      comparison: earlier && later ? compareSuites(earlier, later) : null,
    };
  });
