import { env } from 'cloudflare:workers';
import { orErrorPage } from '#lib/server/refuse.ts';
import { onboardingOf } from '#tasks/onboarding.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) => orErrorPage(event, () => onboardingOf(env));
