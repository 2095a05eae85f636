import type { Value } from '#core/value/value.ts';
import { loaderSandbox } from './load.ts';
import { preloadStep, runStep } from './step.ts';
import type { HostCallback, StepOrder } from './types.ts';

interface Env {
  LOADER: WorkerLoader;
  HOST: Fetcher;
}

function hostOf({ HOST }: Env, token: string | undefined): HostCallback | undefined {
  if (!token) return undefined;
  return async (method, args) => {
    const reply = await HOST.fetch(`http://host/${token}`, {
      method: 'POST',
      body: JSON.stringify({ method, args }),
    });
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json<Value>();
  };
}

async function perform(request: Request, env: Env): Promise<object> {
  const [, kind, token] = new URL(request.url).pathname.split('/');
  if (kind === 'calls') return loaderSandbox(env.LOADER).run(await request.json());
  const host = hostOf(env, token);
  if (kind === 'step') return runStep(env.LOADER, await request.json(), host);
  // An isolate belongs to the request that loaded it, so this request waits for the step's turn.
  const preloaded = await preloadStep(env.LOADER, await request.json());
  const order = (await host?.('order', [])) as StepOrder | null;
  return order ? runStep(env.LOADER, order.job, hostOf(env, order.token), preloaded) : {};
}

/** The Worker in each local guest process. A request's path is the kind of job, then the guest's callback token if it has one. */
export default {
  fetch: async (request: Request, env: Env): Promise<Response> => Response.json(await perform(request, env)),
};
