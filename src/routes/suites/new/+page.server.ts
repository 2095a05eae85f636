import { allScenarios } from '#lib/suite/scenario-list.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = async () => ({ scenarios: await allScenarios() });
