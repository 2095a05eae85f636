import { queueState } from '#lib/server/limits.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = async () => ({ queue: await queueState() });
