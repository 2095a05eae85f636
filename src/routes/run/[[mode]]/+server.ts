import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { RUN_ROUTES } from '#code/catalog.ts';
import { notFound } from '#code/not-found.ts';
import { planCode } from '#code/plan.ts';
import { runCode } from '#code/run.ts';
import { CODE_RUN_TYPES } from '#core/receipt/code-record.ts';
import { parseExactly } from '#core/code/exact-json.ts';
import { runResultOf } from '#core/code/result.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async ({ request, url, locals }) => {
  const type = CODE_RUN_TYPES.find((each) => RUN_ROUTES[each].path === url.pathname);
  if (!type) return notFound();
  const plan = planCode(type, await readJson(request, z.unknown(), parseExactly));
  if (type === 'spawn' && !plan.steps[0]?.capabilities.includes('spawn'))
    return Response.json({ ok: false, error: 'spawn capability required' }, { status: 400 });
  const result = runResultOf(await runCode(env, plan, locals.caller?.id ?? null));
  return Response.json(result, { status: result.ok ? 200 : 500 });
});

export const fallback: RequestHandler = notFound;
