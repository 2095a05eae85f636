import { EventSourceParserStream } from 'eventsource-parser/stream';
import { messageOf } from '#core/errors.ts';
import type { GuestEvent, HostCall, HostReply, RunnerLease } from '#core/host-protocol.ts';
import type { GuestResult, HostCallback, Sandbox } from '#sandbox/types.ts';
import type { Runners } from './run.ts';

type Host = (method: string, path: string, body?: object) => Promise<Response>;

/** The local Node host, which does for the Worker what only a process can. */
export function hostOf({ MOLT_HOST_URL, MOLT_HOST_SECRET }: Env): Host {
  return async (method, path, body) => {
    const headers = { authorization: `Bearer ${MOLT_HOST_SECRET}` };
    const response = await fetch(`${MOLT_HOST_URL}${path}`, {
      method,
      headers,
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
  };
}

export function hostRunners(host: Host): Runners {
  return {
    async start() {
      const { id, url, secret, proxyUrl } = await (await host('POST', '/runners')).json<RunnerLease>();
      const destroy = async (): Promise<void> => void (await host('DELETE', `/runners/${id}`));
      try {
        const { webSocket } = await fetch(url, {
          headers: { upgrade: 'websocket', authorization: `Bearer ${secret}` },
        });
        if (!webSocket) throw new Error('The runner refused the connection.');
        webSocket.accept();
        return { socket: webSocket, proxyUrl, destroy };
      } catch (error) {
        await destroy();
        throw error;
      }
    },
  };
}

export function hostSandbox(host: Host): Sandbox {
  const answer = async (callback: HostCallback, { id, method, args }: HostCall): Promise<void> => {
    const reply: HostReply = await callback(method, args).then(
      (value) => ({ value }),
      (error) => ({ error: messageOf(error) }),
    );
    // If the host is gone, the stream below fails too.
    await host('POST', `/replies/${id}`, reply).catch(() => {});
  };
  return {
    async run(job, callback) {
      if (!callback) return (await host('POST', '/guests', job)).json<GuestResult>();
      const { body } = await host('POST', '/guests/with-host', job);
      const events = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      for await (const { data } of events ?? []) {
        const event = JSON.parse(data) as GuestEvent<GuestResult>;
        if ('result' in event) return event.result;
        void answer(callback, event.call);
      }
      throw new Error('The sandbox ended without a result.');
    },
  };
}
