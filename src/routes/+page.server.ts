import { env } from 'cloudflare:workers';
import { databaseOf } from '#db/client.ts';
import { listRuns } from '#db/runs.ts';
import { exampleScenarios } from '#lib/server/scenarios.ts';
import { defaultAgent } from '#lib/server/status.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = async () => {
  const [status, { runs }] = await Promise.all([defaultAgent(), listRuns(databaseOf(env), {})]);
  const scenarios = (await exampleScenarios())
    // The docs start a new user on this one.
    .sort((a, b) => Number(b.name === 'wordcount') - Number(a.name === 'wordcount'));
  return { ...status, scenarios, runs: runs.slice(0, 10) };
};
