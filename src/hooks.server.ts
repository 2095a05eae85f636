import type { Handle, HandleServerError } from '@sveltejs/kit/hooks';
import { env } from 'cloudflare:workers';
import { checkAccess } from '#auth/access.ts';
import { identify, isWrite } from '#auth/gate.ts';
import { loggedPath, recordWrite } from '#lib/server/audit.ts';
import { logError } from '#core/log.ts';
import { refuse } from '#lib/server/refuse.ts';

/** Every route is closed unless src/auth/routes.ts opens it. */
export const handle: Handle = async ({ event, resolve }) => {
  try {
    event.locals.caller = await identify(event.request, env);
    if (event.route.id) checkAccess(event.route.id, event.locals.caller);
  } catch (error) {
    return refuse(event, error);
  }
  const response = await resolve(event);
  if (isWrite(event.request)) await recordWrite(event, response);
  response.headers.set('x-content-type-options', 'nosniff');
  response.headers.set('referrer-policy', 'same-origin');
  response.headers.set('cache-control', 'private, no-store');
  return response;
};

export const handleError: HandleServerError = ({ kind, error, event }) => {
  if (kind === 'unknown') logError('A request failed', error, { path: loggedPath(event) });
};
