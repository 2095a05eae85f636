import { env } from 'cloudflare:workers';
import { publicUrlOf } from '#auth/gate.ts';
import { databaseOf } from '#db/client.ts';
import { readDemo } from '#db/settings.ts';
import { listScenarios } from '#lib/server/scenarios.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ request }) => {
  const [demo, { scenarios }] = await Promise.all([readDemo(databaseOf(env)), listScenarios({})]);
  return { demo, scenarios: scenarios.map(({ name }) => name), url: `${publicUrlOf(request, env)}/demo` };
};
