import { env } from 'cloudflare:workers';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { changeOnboarding, onboardingOf, onboardingSchema } from '#repo/onboarding.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async () => Response.json(await onboardingOf(env)));

export const PATCH: RequestHandler = endpoint(async ({ request }) => {
  await changeOnboarding(env, await readJson(request, onboardingSchema));
  return Response.json(await onboardingOf(env));
});
