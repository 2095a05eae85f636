import { env } from 'cloudflare:workers';
import { storeSettings } from '#db/settings.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { settingChangesSchema } from '#lib/server/schemas.ts';
import { settingStates } from '#lib/server/settings.ts';
import { queueOf } from '#worker/queue.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = async () => Response.json(await settingStates());

export const PATCH: RequestHandler = endpoint(async ({ request, locals }) => {
  const changes = await readJson(request, settingChangesSchema);
  await storeSettings(env, changes);
  if ('MOLT_CONCURRENCY' in changes) await queueOf(env).applyLimits();
  locals.audit = Object.entries(changes)
    .map(([name, value]) => `${value ? 'Set' : 'Removed'} ${name}`)
    .join('. ');
  return Response.json(await settingStates());
});
