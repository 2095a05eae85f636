import { env } from 'cloudflare:workers';
import { demoSchema } from '#core/api/preferences.ts';
import { databaseOf } from '#db/client.ts';
import { storeDemo } from '#db/demo.ts';
import { readDemo } from '#db/settings.ts';
import { pinDemo } from '#lib/server/demo.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = async () => Response.json(await readDemo(databaseOf(env)));

export const PUT: RequestHandler = endpoint(async ({ request, locals }) => {
  const asked = await readJson(request, demoSchema);
  const demo = asked.enabled ? await pinDemo(asked) : asked;
  await storeDemo(databaseOf(env), demo);
  const version = demo.version ? `@${demo.version}` : '';
  locals.audit = demo.enabled ? `Opened the demo, with ${demo.scenario}${version}` : 'Closed the demo';
  return Response.json(demo);
});
