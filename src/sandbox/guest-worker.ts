import type { Value } from '#core/value.ts';
import { loaderSandbox } from './load.ts';
import type { GuestJob } from './types.ts';

/** The Worker in each local guest process. The path of a request is the guest's callback token, if it has one. */
export default {
  async fetch(request: Request, env: { LOADER: WorkerLoader; HOST: Fetcher }): Promise<Response> {
    const token = new URL(request.url).pathname.slice(1);
    const host = async (method: string, args: Value[]): Promise<Value> => {
      const reply = await env.HOST.fetch(`http://host/${token}`, {
        method: 'POST',
        body: JSON.stringify({ method, args }),
      });
      if (!reply.ok) throw new Error(await reply.text());
      return reply.json();
    };
    const job = await request.json<GuestJob>();
    return Response.json(await loaderSandbox(env.LOADER).run(job, token ? host : undefined));
  },
};
