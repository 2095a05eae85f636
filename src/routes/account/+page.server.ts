import { env } from 'cloudflare:workers';
import { publicUrlOf } from '#auth/gate.ts';
import { listTokens } from '#auth/tokens.ts';
import { databaseOf } from '#db/client.ts';
import { accountOf } from '#lib/server/account.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const account = await accountOf(event);
    return {
      account,
      tokens: await listTokens(databaseOf(env), account.id),
      url: publicUrlOf(event.request, env),
    };
  });
