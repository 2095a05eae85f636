import { env } from 'cloudflare:workers';
import { publicUrlOf } from '#auth/gate.ts';
import { databaseOf } from '#db/client.ts';
import { findHead } from '#db/scenarios.ts';
import { readDemo } from '#db/settings.ts';
import { allScenarios } from '#lib/server/scenarios.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ request }) => {
  const db = databaseOf(env);
  const [demo, scenarios] = await Promise.all([readDemo(db), allScenarios()]);
  const head = await findHead(db, demo.scenario);
  const newer = head && !head.archived && demo.version !== undefined && head.version !== demo.version;
  return {
    demo,
    newer: newer ? head.version : null,
    scenarios: scenarios.map(({ name }) => name),
    url: `${publicUrlOf(request, env)}/demo`,
  };
};
