import { EventSourceParserStream } from 'eventsource-parser/stream';
import { messageOf } from '#core/errors.ts';
import type { GuestEvent, HostCall, HostReply } from '#core/protocol/host.ts';
import type { ChainSandbox, HostCallback, Sandbox } from '#sandbox/types.ts';
import type { HostClient } from './host-client.ts';

export function hostSandbox(host: HostClient): Sandbox & ChainSandbox {
  const answer = async (callback: HostCallback, { id, method, args }: HostCall): Promise<void> => {
    const reply: HostReply = await callback(method, args).then(
      (value) => ({ value }),
      (error) => ({ error: messageOf(error) }),
    );
    // If the host is gone, the stream below fails too.
    await host('POST', `/replies/${id}`, reply).catch(() => {});
  };
  async function send<Result>(path: string, job: object, callback?: HostCallback): Promise<Result> {
    if (!callback) return (await host('POST', path, job)).json<Result>();
    const { body } = await host('POST', `${path}/with-host`, job);
    const events = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
    for await (const { data } of events ?? []) {
      const event = JSON.parse(data) as GuestEvent<Result>;
      if ('result' in event) return event.result;
      void answer(callback, event.call);
    }
    throw new Error('The sandbox ended without a result.');
  }
  return {
    run: (job) => send('/guests', job),
    runChain: (job, callback) => send('/chains', job, callback),
  };
}
