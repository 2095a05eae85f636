import { Trouble } from './trouble.ts';

/** Aborts its signal when the model has been silent for `limitMs`, or when the client leaves. */
export class Patience {
  readonly signal: AbortSignal;
  readonly #silence = new AbortController();
  readonly #limitMs: number;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #endsAt = 0;

  constructor(limitMs: number, clientGone: AbortSignal) {
    this.#limitMs = limitMs;
    this.signal = AbortSignal.any([clientGone, this.#silence.signal]);
    this.renew();
  }

  get leftMs(): number {
    return this.#endsAt - Date.now();
  }

  renew(): void {
    this.stop();
    this.#endsAt = Date.now() + this.#limitMs;
    this.#timer = setTimeout(() => this.#silence.abort(new Trouble('silent')), this.#limitMs);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  /** Rejects once the signal aborts, even if `work` ignores it. */
  async race<T>(work: Promise<T>): Promise<T> {
    const { promise: aborted, reject } = Promise.withResolvers<never>();
    const onAbort = (): void => reject(this.signal.reason);
    if (this.signal.aborted) onAbort();
    this.signal.addEventListener('abort', onAbort);
    try {
      return await Promise.race([aborted, work]);
    } finally {
      this.signal.removeEventListener('abort', onAbort);
    }
  }

  async sleep(ms: number): Promise<void> {
    this.signal.throwIfAborted();
    if (ms > 0) await this.race(new Promise((resolve) => setTimeout(resolve, ms)));
  }

  /** The chunks of a body, which is cancelled however the reading ends. */
  async *read(body: ReadableStream<Uint8Array> | null): AsyncGenerator<Uint8Array> {
    if (!body) return;
    const reader = body.getReader();
    try {
      for (;;) {
        const chunk = await this.race(reader.read());
        if (chunk.done) return;
        yield chunk.value;
      }
    } finally {
      reader.cancel().catch(() => {});
    }
  }
}
