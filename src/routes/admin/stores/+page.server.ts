import { env } from 'cloudflare:workers';
import { prefixQuerySchema, storeContents } from '#code/stores.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { settingsOf } from '#runs/platform.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const { prefix } = readQuery(event.url, prefixQuerySchema);
    const { MOLT_CONTAINER_URL } = await settingsOf(env);
    const service = MOLT_CONTAINER_URL ? new URL(MOLT_CONTAINER_URL).host : null;
    return { ...(await storeContents(env, prefix)), prefix, service };
  });
