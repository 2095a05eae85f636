import { env } from 'cloudflare:workers';
import { capsSchema } from '#core/api/preferences.ts';
import { storePreference } from '#db/settings.ts';
import { capsInUse } from '#lib/server/limits.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { queueOf } from '#worker/queue.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = async () => Response.json(await capsInUse());

export const PUT: RequestHandler = endpoint(async ({ request, locals }) => {
  const caps = await readJson(request, capsSchema);
  await storePreference(env, 'caps', caps);
  await queueOf(env).applyLimits();
  const listed = Object.entries(caps).map(([name, most]) => `${name} ${most ?? 'none'}`);
  locals.audit = `Set the spending caps: ${listed.join(', ')}`;
  return Response.json(await capsInUse());
});
