import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { storeSettings } from '#db/settings.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { EDITABLE_NAMES, settingStates } from '#lib/server/settings.ts';
import { queueOf } from '#worker/queue.ts';
import type { RequestHandler } from './$types';

// Keys go into headers, where anything else is an error that would quote them.
const valueSchema = z
  .string()
  .trim()
  .max(4_000)
  .regex(/^[ -~]*$/, { error: 'may hold only printable ASCII characters' });
const changesSchema = z.partialRecord(
  z.enum(EDITABLE_NAMES),
  z.union([z.string(), z.number()]).transform(String).pipe(valueSchema).nullable(),
);

export const GET: RequestHandler = async () => Response.json(await settingStates());

export const PATCH: RequestHandler = endpoint(async ({ request, locals }) => {
  const changes = await readJson(request, changesSchema);
  await storeSettings(env, changes);
  if ('MOLT_CONCURRENCY' in changes) await queueOf(env).applyLimits();
  locals.audit = Object.entries(changes)
    .map(([name, value]) => `${value ? 'Set' : 'Removed'} ${name}`)
    .join('. ');
  return Response.json(await settingStates());
});
