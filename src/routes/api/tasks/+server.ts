import { env } from 'cloudflare:workers';
import { startedResponse } from '#lib/server/receipts.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readText } from '#lib/server/request.ts';
import { parseJsonc } from '#tasks/config-file.ts';
import { taskConfigSchema } from '#tasks/config.ts';
import { startTask } from '#tasks/start.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async ({ request, url, locals: { caller } }) => {
  const config = parseJsonc(await readText(request), 'The task', taskConfigSchema);
  const id = await startTask(env, config, { ownerId: caller?.id ?? null, admin: caller?.role === 'admin' });
  return startedResponse(id, url);
});
