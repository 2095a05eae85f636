import { env } from 'cloudflare:workers';
import { configuredProviders } from '#inference/providers.ts';
import { settingStates } from '#lib/server/settings.ts';
import { defaultAgent } from '#lib/server/status.ts';
import { inferenceOf } from '#runs/platform.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = async () => ({
  ...(await defaultAgent()),
  states: await settingStates(),
  configured: configuredProviders(await inferenceOf(env)),
  binding: env.AI !== undefined,
});
