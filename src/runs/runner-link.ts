import type * as z from 'zod';
import type { RunnerRequest } from '#core/protocol/runner-lease.ts';
import { Halt } from '#core/receipt/verdict.ts';
import type { RunnerConnection, Runners } from './run.ts';

export function runnerLost(cause: string): Halt {
  return new Halt(
    'runner_lost',
    `The runner was lost. ${cause} This says nothing about the agent: run it again.`,
  );
}

/** Starts a runner at once, and exchanges validated messages with it. */
export class RunnerLink<Outgoing, Incoming> {
  readonly #connection: Promise<RunnerConnection>;
  readonly #inbox: Incoming[] = [];
  #lost: string | null = null;
  #wake: () => void = () => {};

  constructor(
    runners: Runners,
    schema: z.ZodType<Incoming>,
    greeting: ((proxyUrl: string) => Promise<Outgoing>) | null,
    request?: RunnerRequest,
  ) {
    const lose = (cause: string): void => {
      this.#lost ??= cause;
      this.#wake();
    };
    this.#connection = runners.start(request).then(async (connection) => {
      const { socket, proxyUrl } = connection;
      socket.addEventListener('message', ({ data }) => {
        try {
          this.#inbox.push(schema.parse(JSON.parse(data as string)));
          this.#wake();
        } catch {
          lose('It sent a message that is not part of the protocol.');
        }
      });
      for (const type of ['close', 'error'])
        socket.addEventListener(type, () => lose('Its process ended in mid-run.'));
      try {
        if (greeting) socket.send(JSON.stringify(await greeting(proxyUrl)));
      } catch (error) {
        await connection.destroy();
        throw error;
      }
      return connection;
    });
    // A failure to start is met by whoever first needs the runner.
    this.#connection.catch(() => {});
  }

  async proxyUrl(): Promise<string> {
    return (await this.#connection).proxyUrl;
  }

  async send(message: Outgoing): Promise<void> {
    const { socket } = await this.#connection;
    await this.#assertAlive();
    socket.send(JSON.stringify(message));
  }

  /** The next message, or null if none came in time. */
  async receive(timeoutMs: number): Promise<Incoming | null> {
    if (this.#inbox.length === 0 && !this.#lost) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, timeoutMs);
        this.#wake = () => resolve(clearTimeout(timer));
      });
    }
    if (this.#inbox.length === 0) await this.#assertAlive();
    return this.#inbox.shift() ?? null;
  }

  async close(): Promise<void> {
    this.#lost ??= 'The run is over.';
    this.#wake();
    await this.#connection.then(({ destroy }) => destroy()).catch(() => {});
  }

  async #assertAlive(): Promise<void> {
    if (!this.#lost) return;
    // This rejects if the platform went down with the runner. That is an interruption, and the run resumes.
    await (await this.#connection).destroy();
    throw runnerLost(this.#lost);
  }
}
