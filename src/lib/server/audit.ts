import type { RequestEvent } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import * as z from 'zod';
import type { Caller } from '#auth/gate.ts';
import { NAMELESS } from '#core/api/accounts.ts';
import { clip } from '#core/text/describe.ts';
import { logError } from '#core/log.ts';
import { appendAudit } from '#db/audit.ts';
import { databaseOf } from '#db/client.ts';

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- SvelteKit's types are extended this way
  namespace App {
    interface Locals {
      /** What a write did, in words for the audit log. Never a secret. */
      audit?: string;
    }
  }
}

export const auditQuerySchema = z.object({ cursor: z.coerce.number().int().positive().optional() });

/** Three take a POST only because their question needs a body. A code run is its own record, with its owner. */
const UNRECORDED = ['/api/scenarios/check', '/api/suites/estimate', '/api/verify', '/run/[[mode]]'];

/** Words for the commonest writes. Any other is recorded by its method and path alone, unless it sets `audit`. */
const WORDS: Record<string, string> = {
  'POST /api/runs': 'Started a run',
  'POST /api/runs/[id]/again': 'Started a run again',
  'DELETE /api/runs/[id]': 'Deleted a run',
  'POST /api/runs/[id]/cancel': 'Cancelled a run',
  'PUT /api/runs/[id]/share': 'Shared a receipt',
  'DELETE /api/runs/[id]/share': 'Unshared a receipt',
  'POST /api/scenarios': 'Saved a scenario',
  'PUT /api/scenarios/[name]': 'Saved a scenario',
  'DELETE /api/scenarios/[name]': 'Archived a scenario',
  'PATCH /api/scenarios/[name]': 'Archived or restored a scenario',
  'POST /api/import': 'Imported a file',
  'POST /api/suites': 'Started a suite',
  'DELETE /api/suites/[id]': 'Deleted a suite',
  'POST /api/suites/[id]/cancel': 'Cancelled a suite',
  'POST /api/suites/[id]/retry': "Retried a suite's ERROR runs",
  'PUT /api/suites/[id]/share': 'Shared a suite',
  'DELETE /api/suites/[id]/share': 'Unshared a suite',
  'POST /api/tasks': 'Started a repository task',
};

/** An invitation's path is its secret. */
export function loggedPath({ params, route, url }: RequestEvent): string {
  return ('token' in params && route.id) || url.pathname;
}

/** A failure to record is logged, and does not turn a write that has happened into an error. */
export async function record(event: RequestEvent, actor: Caller | null, detail?: string): Promise<void> {
  const path = loggedPath(event);
  await appendAudit(databaseOf(env), {
    actorId: actor?.id ?? null,
    actor: actor?.name ?? NAMELESS.visitor,
    request: clip(`${event.request.method} ${path}`, 300),
    detail: detail ? clip(detail, 500) : null,
  }).catch((error) => logError('The audit log was not written', error, { path }));
}

/** Records every successful write by someone who is signed in. Routes that visitors write to call `record`. */
export async function recordWrite(event: RequestEvent, response: Response): Promise<void> {
  const { locals, request, route } = event;
  if (locals.caller && route.id && response.status < 400 && !UNRECORDED.includes(route.id))
    await record(event, locals.caller, locals.audit ?? WORDS[`${request.method} ${route.id}`]);
}
