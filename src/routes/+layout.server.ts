import { capNotice } from '#lib/server/limits.ts';
import type { LayoutServerLoad } from './$types';

export const load: LayoutServerLoad = async ({ locals: { caller }, url }) => ({
  caller,
  // Reading the path makes each navigation ask again.
  capNotice: caller && url.pathname ? await capNotice() : null,
});
