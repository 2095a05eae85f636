import { env } from 'cloudflare:workers';
import { databaseOf } from '#db/client.ts';
import { listRuns } from '#db/runs.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { defaultAgent } from '#lib/server/status.ts';
import { onboardingOf } from '#tasks/onboarding.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const [{ sandboxProblem, github, agent }, status, { runs }] = await Promise.all([
      onboardingOf(env),
      defaultAgent(),
      listRuns(databaseOf(env), { kind: 'repo' }),
    ]);
    return {
      sandboxProblem,
      hasToken: github.token !== null,
      harness: agent.harness,
      model: status.agent?.model ?? null,
      runs: runs.slice(0, 10),
    };
  });
