import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { versionedName } from '#core/saved-scenario.ts';
import { databaseOf } from '#db/client.ts';
import { listRuns } from '#db/runs.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { readScenario, resolveScenario } from '#lib/server/scenarios.ts';
import type { PageServerLoad } from './$types';

const RUNS_SHOWN = 10;

const querySchema = z.object({ against: z.coerce.number().int().min(1).optional() });

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const detail = await readScenario(event.params.name);
    const { name, version } = detail;
    const { against = (version ?? 1) - 1 } = readQuery(event.url, querySchema);
    const [older, { runs }] = await Promise.all([
      against > 0 ? resolveScenario(versionedName(name, against)) : null,
      listRuns(databaseOf(env), { kind: 'heal', scenario: name }),
    ]);
    return { ...detail, older, runs: runs.slice(0, RUNS_SHOWN) };
  });
