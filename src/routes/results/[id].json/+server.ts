import { savedResultOf } from '#core/code/result.ts';
import { codeReceipt } from '#lib/code/results.server.ts';
import { endpoint } from '#lib/server/refuse.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ params, locals }) =>
  Response.json(savedResultOf(await codeReceipt(params.id, locals.caller))),
);
