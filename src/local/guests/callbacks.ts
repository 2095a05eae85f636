import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { messageOf } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import type { Value } from '#core/value/value.ts';

type Callback = (method: string, args: Value[]) => Promise<unknown>;

/** The socket through which guest processes call back, each call with a token that names its callback. */
export class GuestCallbacks {
  readonly socket: string;
  readonly #callbacks = new Map<string, Callback>();
  readonly #server = createServer(
    { keepAliveTimeout: 0 },
    (request, response) => void this.#answer(request, response),
  );

  constructor(socket: string) {
    this.socket = socket;
    this.#server.listen(socket).unref();
  }

  /** The token is good until `work` has settled. Without a callback it is empty. */
  async during<T>(callback: Callback | undefined, work: (token: string) => Promise<T>): Promise<T> {
    if (!callback) return work('');
    const token = randomId();
    this.#callbacks.set(token, callback);
    return work(token).finally(() => this.#callbacks.delete(token));
  }

  close(): void {
    this.#server.close();
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const callback = this.#callbacks.get(request.url?.slice(1) ?? '');
      if (!callback) throw new Error('This guest has ended.');
      const { method, args } = (await json(request)) as { method: string; args: Value[] };
      response.end(JSON.stringify(await callback(method, args)));
    } catch (error) {
      response.writeHead(400).end(messageOf(error));
    }
  }
}
