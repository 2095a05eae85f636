import { env } from 'cloudflare:workers';
import { statementSchema } from '#code/capabilities.ts';
import { writeDatabase } from '#code/stores.ts';
import { parseExactly } from '#core/code/exact-json.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async ({ request }) =>
  Response.json({ rows: await writeDatabase(env, [await readJson(request, statementSchema, parseExactly)]) }),
);
