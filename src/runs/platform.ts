import type { Settings } from '#core/settings/settings.ts';
import { configurationOf } from '#db/settings.ts';
import type { Inference } from '#inference/providers.ts';
import { loaderSandbox } from '#sandbox/load.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { containerRunners } from './container-runners.ts';
import { hostOf } from './host-client.ts';
import { hostRunners } from './host-runners.ts';
import { hostSandbox } from './host-sandbox.ts';
import type { Runners } from './run.ts';

// The two seams at which Cloudflare and a local server differ, and the settings of both.

export function sandboxOf(env: Env): Sandbox {
  return env.LOADER ? loaderSandbox(env.LOADER) : hostSandbox(hostOf(env));
}

/** `signal` gives up on runners that are still starting, which on Cloudflare can take minutes. */
export function runnersOf(env: Env, signal?: AbortSignal): Runners {
  return env.HEAL_RUNNER && env.TASK_RUNNER
    ? containerRunners(env.HEAL_RUNNER, env.TASK_RUNNER, signal)
    : hostRunners(hostOf(env));
}

export async function settingsOf(env: Env): Promise<Settings> {
  return (await configurationOf(env)).settings;
}

export async function inferenceOf(env: Env): Promise<Inference> {
  return { settings: await settingsOf(env), ai: env.AI };
}
