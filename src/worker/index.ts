import { readableRun } from '#auth/access.ts';
import { checkHost, identify } from '#auth/gate.ts';
import pages from '#built/kit.js';
import { withCors } from '#code/cors.ts';
import { orNotFound } from '#code/not-found.ts';
import { Refusal, refusalResponse } from '#core/errors.ts';
import { databaseOf } from '#db/client.ts';
import { hostOf } from '#runs/host-client.ts';
import { serveModelProxy } from './model-proxy.ts';

export { SuiteObject } from '#suite/suite-object.ts';
export { GuestSql } from '#code/sql-object.ts';
export { HubObject } from '#tasks/hub/hub-object.ts';
export { ContainerEgress } from './container-egress.ts';
export { HealContainer, TaskContainer } from './container.ts';
export { Queue } from './queue.ts';
export { RunObject } from './run-object.ts';

async function watch(request: Request, env: Env): Promise<Response> {
  const { searchParams } = new URL(request.url);
  const { id, kind } = await readableRun(
    databaseOf(env),
    searchParams.get('run') ?? '',
    await identify(request, env),
  );
  if (kind === 'code') throw new Refusal('A code run has no events. Its receipt holds every step.', 404);
  if (!/^\d*$/.test(searchParams.get('after') ?? ''))
    throw new Refusal('`after` must be the `seq` of an event.');
  if (request.headers.get('upgrade')?.toLowerCase() !== 'websocket')
    throw new Refusal('This address takes a WebSocket.', 426);
  return env.RUN.getByName(id).fetch(request);
}

/** Sockets, the proxy and the health check are answered here; all else is SvelteKit's, behind src/hooks.server.ts. */
async function route(request: Request, env: Env, context: ExecutionContext): Promise<Response> {
  const { pathname } = new URL(request.url);
  if (pathname === '/health') return Response.json({ ok: true });
  if (pathname.startsWith('/ai/v1/')) return serveModelProxy(request, env, context);
  checkHost(request, env);
  return pathname === '/ws/loop'
    ? watch(request, env)
    : withCors(request, env, async () => orNotFound(request, await pages.fetch(request, env)));
}

let migrated = false;

/** A local server's port opens before its database is migrated, so the first requests wait for that. */
async function untilMigrated(env: Env): Promise<void> {
  if (migrated || !env.MOLT_HOST_URL) return;
  await (await hostOf(env)('GET', '/migrated')).arrayBuffer();
  migrated = true;
}

const worker = {
  async fetch(request: Request, env: Env, context: ExecutionContext): Promise<Response> {
    await untilMigrated(env);
    try {
      return await route(request, env, context);
    } catch (error) {
      if (error instanceof Refusal) return refusalResponse(error);
      throw error;
    }
  },
};

// A local server's port leads to `Direct`, and so past the three Workers with which Miniflare routes assets. SvelteKit serves those too.
export { worker as default, worker as Direct };
