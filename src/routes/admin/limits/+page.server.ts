import { capsInUse } from '#lib/server/limits.ts';
import { priceList } from '#lib/server/prices.ts';
import { settingStates } from '#lib/server/settings.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = async () => ({
  ...(await capsInUse()),
  states: await settingStates(),
  prices: await priceList(),
});
