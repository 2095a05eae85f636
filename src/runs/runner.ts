import { RESULTS, type ArgumentsOf, type Operation, type ResultOf } from '#core/protocol/operations.ts';
import type { RunnerRequest } from '#core/protocol/runner-lease.ts';
import { runnerMessageSchema, type RefereeMessage, type RunnerMessage } from '#core/protocol/runner.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { clip } from '#core/text/describe.ts';
import type { Run, RunnerConnection } from './run.ts';

/** A runner could not do what it was asked. The message is the runner's. */
export class OperationFailed extends Error {}

export function runnerLost(cause: string): Halt {
  return new Halt(
    'runner_lost',
    `The runner was lost. ${cause} This says nothing about the agent: run it again.`,
  );
}

/** Follows one operation. */
interface Watch {
  /** How much longer to wait. It is asked again after each message and each wait. */
  leftMs(): number;
  hear?(message: Exclude<RunnerMessage, { type: 'result' | 'failure' }>): Promise<void>;
}

const NOT_PROTOCOL = 'It sent a message that is not part of the protocol.';
/** How long past a command's own deadline a runner may take to answer. */
const GRACE_MS = 60_000;

/** The referee's end of one runner, which starts at once and ends with the run at the latest. */
export class Runner {
  readonly #connection: Promise<RunnerConnection>;
  readonly #patienceMs: number;
  readonly #inbox: RunnerMessage[] = [];
  #lost: string | null = null;
  #wake: () => void = () => {};

  /** With a request it is a sandbox, and without one a light runner that has only files. */
  constructor(run: Pick<Run<unknown, unknown>, 'runners' | 'settings' | 'onEnd'>, request?: RunnerRequest) {
    this.#patienceMs = run.settings.MOLT_TASK_TIMEOUT_MS + GRACE_MS;
    this.#connection = run.runners.start(request).then((connection) => {
      connection.socket.addEventListener('message', ({ data }) => this.#take(data));
      for (const type of ['close', 'error'])
        connection.socket.addEventListener(type, () => this.#lose('Its process ended in mid-run.'));
      return connection;
    });
    // A failure to start is met by whoever first needs the runner.
    this.#connection.catch(() => {});
    run.onEnd(() => this.close());
  }

  async proxyUrl(): Promise<string> {
    return (await this.#connection).proxyUrl;
  }

  async call<Name extends Operation>(
    operation: Name,
    args: ArgumentsOf<Name>,
    watch?: Watch,
  ): Promise<ResultOf<Name>> {
    await this.send({ type: 'operation', operation, args });
    const deadline = Date.now() + this.#patienceMs;
    const { leftMs, hear }: Watch = watch ?? { leftMs: () => deadline - Date.now() };
    for (let left = leftMs(); left > 0; left = leftMs()) {
      const message = await this.#receive(left);
      if (!message) continue;
      if (message.type === 'failure') throw new OperationFailed(clip(message.message, 2_000));
      if (message.type === 'result') {
        const result = RESULTS[operation].safeParse(message.value);
        if (result.success) return result.data as ResultOf<Name>;
        throw runnerLost(NOT_PROTOCOL);
      }
      await hear?.(message);
    }
    throw runnerLost('It stopped answering.');
  }

  async send(message: RefereeMessage): Promise<void> {
    const { socket } = await this.#connection;
    await this.#assertAlive();
    socket.send(JSON.stringify(message));
  }

  /** Ends it, with every process that it started. */
  async close(): Promise<void> {
    this.#lose('The run is over.');
    await this.#connection.then(({ destroy }) => destroy()).catch(() => {});
  }

  #take(data: unknown): void {
    try {
      this.#inbox.push(runnerMessageSchema.parse(JSON.parse(data as string)));
      this.#wake();
    } catch {
      this.#lose(NOT_PROTOCOL);
    }
  }

  #lose(cause: string): void {
    this.#lost ??= cause;
    this.#wake();
  }

  /** The next message, or null if none came in time. */
  async #receive(timeoutMs: number): Promise<RunnerMessage | null> {
    if (this.#inbox.length === 0 && !this.#lost) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, timeoutMs);
        this.#wake = () => resolve(clearTimeout(timer));
      });
    }
    if (this.#inbox.length === 0) await this.#assertAlive();
    return this.#inbox.shift() ?? null;
  }

  async #assertAlive(): Promise<void> {
    if (!this.#lost) return;
    // This rejects if the platform went down with the runner. That is an interruption, and the run resumes.
    await (await this.#connection).destroy();
    throw runnerLost(this.#lost);
  }
}
