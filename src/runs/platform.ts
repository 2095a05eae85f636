import type { Settings } from '#core/settings.ts';
import { configurationOf } from '#db/settings.ts';
import type { Inference } from '#inference/providers.ts';
import { loaderSandbox } from '#sandbox/load.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { hostOf } from './host-client.ts';
import { hostRunners } from './host-runners.ts';
import { hostSandbox } from './host-sandbox.ts';
import type { Runners } from './run.ts';
import { runnerLost } from './runner-link.ts';

// The two seams at which Cloudflare and a local server differ, and the settings of both.

export function sandboxOf(env: Env): Sandbox {
  return env.LOADER ? loaderSandbox(env.LOADER) : hostSandbox(hostOf(env));
}

export function runnersOf(env: Env): Runners {
  if (env.MOLT_HOST_URL) return hostRunners(hostOf(env));
  return { start: () => Promise.reject(runnerLost('This deployment has nowhere to start one.')) };
}

export async function settingsOf(env: Env): Promise<Settings> {
  return (await configurationOf(env)).settings;
}

export async function inferenceOf(env: Env): Promise<Inference> {
  return { settings: await settingsOf(env), ai: env.AI };
}
