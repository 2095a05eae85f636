import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { suitePage } from '#lib/server/suites.ts';
import { suiteFilterSchema } from '#suite/request.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, () => suitePage(readQuery(event.url, suiteFilterSchema).cursor));
