import { env } from 'cloudflare:workers';
import { demoSchema } from '#core/api/preferences.ts';
import { databaseOf } from '#db/client.ts';
import { readDemo, storePreference } from '#db/settings.ts';
import { planDemo } from '#lib/server/demo.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = async () => Response.json(await readDemo(databaseOf(env)));

export const PUT: RequestHandler = endpoint(async ({ request, locals }) => {
  const demo = await readJson(request, demoSchema);
  // A demo that cannot run is refused here, to someone who can fix it.
  if (demo.enabled) await planDemo(demo);
  await storePreference(env, 'demo', demo);
  locals.audit = demo.enabled ? `Opened the demo, with ${demo.scenario}` : 'Closed the demo';
  return Response.json(demo);
});
