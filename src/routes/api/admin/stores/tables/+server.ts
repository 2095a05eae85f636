import { env } from 'cloudflare:workers';
import { tableFromCsv } from '#code/csv-table.ts';
import { tableQuerySchema, writeDatabase } from '#code/stores.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { readUpload } from '#lib/server/upload.ts';
import type { RequestHandler } from './$types';

export const PUT: RequestHandler = endpoint(async ({ request, url }) => {
  const { name, replace } = readQuery(url, tableQuerySchema);
  const { statements, ...table } = tableFromCsv(name, await readUpload(request), replace);
  await writeDatabase(env, statements);
  return Response.json({ name, ...table });
});
