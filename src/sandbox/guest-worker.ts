import type { Value } from '#core/value.ts';
import { loaderSandbox } from './load.ts';
import { runStep } from './step.ts';

/** The Worker in each local guest process. A request's path is the kind of job, then the guest's callback token if it has one. */
export default {
  async fetch(request: Request, env: { LOADER: WorkerLoader; HOST: Fetcher }): Promise<Response> {
    const [, kind, token] = new URL(request.url).pathname.split('/');
    const host = async (method: string, args: Value[]): Promise<Value> => {
      const reply = await env.HOST.fetch(`http://host/${token}`, {
        method: 'POST',
        body: JSON.stringify({ method, args }),
      });
      if (!reply.ok) throw new Error(await reply.text());
      return reply.json();
    };
    const callback = token ? host : undefined;
    return Response.json(
      kind === 'step'
        ? await runStep(env.LOADER, await request.json(), callback)
        : await loaderSandbox(env.LOADER).run(await request.json(), callback),
    );
  },
};
