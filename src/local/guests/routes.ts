import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import type { GuestEvent, HostReply } from '#core/protocol/host.ts';
import { randomId } from '#core/random.ts';
import type { ChainJob, ChainSandbox, GuestJob, HostCallback, Sandbox } from '#sandbox/types.ts';
import type { HostRoutes } from '../host.ts';

export function guestRoutes(guests: Sandbox & ChainSandbox): HostRoutes {
  const replies = new Map<string, (reply: HostReply) => void>();

  /** The guest's calls travel back down the response, so that the Worker answers them in the request that made the guest. */
  async function runWithHost(job: ChainJob, response: ServerResponse): Promise<void> {
    const send = (event: GuestEvent<object>): void =>
      void response.write(`data: ${JSON.stringify(event)}\n\n`);
    const abandoned = once(response, 'close').then((): HostReply => ({ error: 'The caller has gone.' }));
    const callback: HostCallback = async (method, args) => {
      const id = randomId();
      const replied = new Promise<HostReply>((resolve) => replies.set(id, resolve));
      send({ call: { id, method, args } });
      const reply = await Promise.race([replied, abandoned]).finally(() => replies.delete(id));
      if ('error' in reply) throw new Error(reply.error);
      return reply.value;
    };
    send({ result: await guests.runChain(job, callback) });
  }

  return {
    'POST guests': async (_, request) => guests.run((await json(request)) as GuestJob),
    async 'POST chains'(id, request, response) {
      const job = (await json(request)) as ChainJob;
      return id === 'with-host' ? runWithHost(job, response) : guests.runChain(job);
    },
    'POST replies': async (id, request) => replies.get(id)?.((await json(request)) as HostReply),
  };
}
