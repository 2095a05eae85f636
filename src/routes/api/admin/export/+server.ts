import { exportResponse } from '#lib/server/export.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { exportQuerySchema } from '#lib/server/schemas.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async (event) =>
  exportResponse(event, readQuery(event.url, exportQuerySchema)),
);
