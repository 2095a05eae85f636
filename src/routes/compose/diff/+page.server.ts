import { codeReceipt } from '#lib/code/results.server.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const [before = null, after = null] = await Promise.all(
      ['a', 'b'].map((name) => {
        // A whole link serves as well as an id.
        const id = event.url.searchParams
          .get(name)
          ?.trim()
          .replace(/^.*\/(\w+).*$/, '$1');
        return id ? codeReceipt(id, event.locals.caller) : null;
      }),
    );
    return { before, after };
  });
