import { env } from 'cloudflare:workers';
import type { ServerStatus } from '#core/api/status.ts';
import { settingDigests } from '#core/settings/digests.ts';
import { defaultAgent } from '#lib/server/status.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = async ({ locals }) => {
  const settings = locals.caller?.role === 'admin' ? settingDigests(env) : {};
  return Response.json({ ...(await defaultAgent()), settings } satisfies ServerStatus);
};
