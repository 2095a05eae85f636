import { docPages, renderDoc } from '#lib/server/docs.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const slug = event.params.page?.replace(/\.md$/, '');
    return { slug, pages: docPages(), doc: slug ? renderDoc(slug) : null };
  });
