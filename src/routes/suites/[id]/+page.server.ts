import { env } from 'cloudflare:workers';
import { mayManage } from '#auth/access.ts';
import { publicUrlOf } from '#auth/gate.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readableSuite, readReport } from '#lib/server/suites.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const { caller } = event.locals;
    const suite = await readableSuite(event.params.id, caller);
    return {
      report: await readReport(suite, caller),
      sharing: suite.sharing,
      manages: mayManage(suite, caller),
      permalink: `${publicUrlOf(event.request, env)}/suites/${suite.id}`,
    };
  });
