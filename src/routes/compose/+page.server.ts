import { codeReceipt } from '#lib/code/results.server.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const from = event.url.searchParams.get('from');
    return { from: from ? await codeReceipt(from, event.locals.caller) : null };
  });
