import { inferenceOf, runnersOf } from '#runs/platform.ts';
import { startRun } from '#runs/start.ts';
import type { TaskConfig } from './config.ts';
import { planTask } from './plan.ts';

/** Resolves to the task's id once it is stored, or throws a Refusal. */
export async function startTask(
  env: Env,
  config: TaskConfig,
  { admin, ...origin }: { admin: boolean; ownerId: string | null; id?: string },
): Promise<string> {
  const spec = await planTask({ inference: await inferenceOf(env), runners: runnersOf(env) }, config, admin);
  return startRun(env, spec, origin);
}
