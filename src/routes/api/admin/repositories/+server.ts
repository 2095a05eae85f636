import { env } from 'cloudflare:workers';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { changeOnboarding, onboardingOf, onboardingChangeSchema } from '#tasks/onboarding.ts';
import { queueOf } from '#worker/queue.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async () => Response.json(await onboardingOf(env)));

export const PATCH: RequestHandler = endpoint(async ({ request, locals }) => {
  const change = await readJson(request, onboardingChangeSchema);
  await changeOnboarding(env, change);
  // So that a task started straight away does not run on the settings from before.
  await queueOf(env).applyLimits();
  locals.audit = `Changed ${Object.keys(change).join(', ')}`;
  return Response.json(await onboardingOf(env));
});
