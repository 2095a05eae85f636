import { allScenarios } from '#lib/server/scenarios.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = async () => ({ scenarios: await allScenarios() });
