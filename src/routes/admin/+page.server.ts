import { env } from 'cloudflare:workers';
import { dashboardQuerySchema } from '#core/api/dashboard.ts';
import { databaseOf } from '#db/client.ts';
import { readDashboard } from '#db/dashboard.ts';
import { priceList } from '#lib/server/prices.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const { days } = readQuery(event.url, dashboardQuerySchema);
    const [dashboard, prices] = await Promise.all([readDashboard(databaseOf(env), days), priceList()]);
    return {
      days,
      dashboard,
      unpriced: prices.filter(({ price }) => !price).map(({ model }) => model),
    };
  });
