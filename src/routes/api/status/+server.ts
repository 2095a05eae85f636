import { env } from 'cloudflare:workers';
import type { ServerStatus } from '#core/run-request.ts';
import { pickSettings } from '#core/settings.ts';
import { sha256 } from '#core/signing.ts';
import { mapFields } from '#core/value.ts';
import { defaultAgent } from '#lib/server/status.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = async ({ locals }) => {
  const settings = locals.caller?.role === 'admin' ? mapFields(pickSettings(env), sha256) : {};
  return Response.json({ ...(await defaultAgent()), settings } satisfies ServerStatus);
};
