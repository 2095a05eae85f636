import type { Contender } from '#core/agent/contender.ts';
import { databaseOf } from '#db/client.ts';
import { chosenContender } from '#db/contenders.ts';
import { inferenceOf, runnersOf } from '#runs/platform.ts';
import { startRun } from '#runs/start.ts';
import type { TaskConfig } from './config.ts';
import { contenderIn } from './contender.ts';
import { planTask } from './plan.ts';

interface Start {
  admin: boolean;
  ownerId: string | null;
  id?: string;
  /** That of the task which this one repeats. */
  contender?: Contender;
}

/** Resolves to the task's id once it is stored, or throws a Refusal. */
export async function startTask(
  env: Env,
  config: TaskConfig,
  { admin, contender, ...origin }: Start,
): Promise<string> {
  // A saved contender stays out of the config, which the task's owner can read.
  const given =
    contender ?? (config.saved ? await chosenContender(databaseOf(env), contenderIn(config)) : undefined);
  const spec = await planTask(
    { inference: await inferenceOf(env), runners: runnersOf(env) },
    config,
    admin,
    given,
  );
  return startRun(env, spec, origin);
}
