import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import type { Caller } from '#auth/gate.ts';
import { Refusal } from '#core/errors.ts';
import { databaseOf } from '#db/client.ts';
import { listRuns } from '#db/runs.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { inputJson } from '#lib/server/runs.ts';
import type { TaskConfig } from '#tasks/config.ts';
import { onboardingOf } from '#tasks/onboarding.ts';
import type { PageServerLoad } from './$types';

async function configOfTask(id: string, caller: Caller | null): Promise<TaskConfig> {
  const run = await readableRun(databaseOf(env), id, caller);
  if (run.kind !== 'repo') throw new Refusal('That run is not a task.', 404);
  return JSON.parse(await inputJson(run, caller)) as TaskConfig;
}

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const fromId = event.url.searchParams.get('from');
    const [{ sandboxProblem, github, agent }, { runs }] = await Promise.all([
      onboardingOf(env),
      listRuns(databaseOf(env), { kind: 'repo' }),
    ]);
    return {
      sandboxProblem,
      hasToken: github.token !== null,
      agent: agent.harness,
      from: fromId ? await configOfTask(fromId, event.locals.caller) : null,
      runs: runs.slice(0, 10),
    };
  });
