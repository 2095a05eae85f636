import { frame } from './protocols/protocol.ts';

/** Keeps clients from timing out, and workerd notices that one has left only by writing to it. */
const KEEP_ALIVE_MS = 2_000;

/** One shape that both OpenAI's and Anthropic's clients read as an error. */
function errorBody(message: string): object {
  return { type: 'error', error: { type: 'api_error', message } };
}

export function errorResponse(status: number, message: string): Response {
  return Response.json(errorBody(message), { status, headers: { 'x-should-retry': 'false' } });
}

/**
 * The client's end of an exchange. The response is held back at first, so that a quick failure
 * gets its HTTP status; a client that streams then gets comments until the model speaks.
 */
export class Outlet {
  readonly response: Promise<Response>;
  /** Aborts when the client leaves. */
  readonly signal: AbortSignal;
  readonly #respond: (response: Response) => void;
  readonly #gone = new AbortController();
  #keepAlive: ReturnType<typeof setInterval> | undefined;
  #writer: WritableStreamDefaultWriter<Uint8Array> | null = null;

  constructor(requestSignal: AbortSignal) {
    const { promise, resolve } = Promise.withResolvers<Response>();
    this.response = promise;
    this.#respond = resolve;
    this.signal = AbortSignal.any([requestSignal, this.#gone.signal]);
  }

  keepAlive(): void {
    this.#keepAlive = setInterval(() => this.send([': waiting\n\n']), KEEP_ALIVE_MS);
  }

  sendWhole(document: object): void {
    this.#respond(Response.json(document));
  }

  send(frames: string[]): void {
    if (frames.length === 0) return;
    this.#open()
      .write(new TextEncoder().encode(frames.join('')))
      .catch(() => this.#gone.abort());
  }

  fail(status: number, message: string): void {
    if (this.#writer) this.send([frame(errorBody(message), 'error')]);
    else this.#respond(errorResponse(status, message));
  }

  close(): void {
    clearInterval(this.#keepAlive);
    this.#writer?.close().catch(() => {});
  }

  #open(): WritableStreamDefaultWriter<Uint8Array> {
    if (this.#writer) return this.#writer;
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    // Without `identity` the runtime may compress the stream, which holds its pieces back.
    const headers = {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store',
      'content-encoding': 'identity',
    };
    this.#respond(new Response(readable, { headers }));
    this.#writer = writable.getWriter();
    this.#writer.closed.catch(() => this.#gone.abort());
    return this.#writer;
  }
}
