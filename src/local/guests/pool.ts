import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { needsHost } from '#core/code/capabilities.ts';
import { runChain, stopped } from '#sandbox/chain.ts';
import type {
  ChainJob,
  ChainSandbox,
  GuestJob,
  GuestResult,
  HostCallback,
  Sandbox,
  StepCode,
  StepJob,
  StepOrder,
  StepResult,
} from '#sandbox/types.ts';
import { GuestCallbacks } from './callbacks.ts';
import { GuestDeadline } from './deadline.ts';
import type { GuestProcess } from './process.ts';
import { GuestSupply } from './supply.ts';

/** How long a preloaded step may keep a process from others while the step before it runs. */
const PRELOAD_MS = 50;

/** Why a process ended under its guest. */
type Death = 'timeout' | 'crash';

/** A process that has been taken for a job, and what sets the job going in it. */
interface Booking {
  guest: GuestProcess;
  start(token: string): Promise<object>;
}

interface Preload {
  /** Null once it has been given up. */
  book(job: StepJob): Booking | null;
  giveUp(): void;
}

/**
 * The local sandbox. workerd ignores CPU limits here, so each guest has a process to itself while
 * it runs, and a runaway is ended by killing that process.
 */
export class GuestPool implements Sandbox, ChainSandbox {
  readonly #folder: string;
  readonly #callbacks: GuestCallbacks;
  readonly #supply: GuestSupply;

  constructor(parentFolder: string = tmpdir()) {
    this.#folder = mkdtempSync(join(parentFolder, 'molt-guests-'));
    this.#callbacks = new GuestCallbacks(join(this.#folder, 'host'));
    this.#supply = new GuestSupply(this.#folder, this.#callbacks.socket);
  }

  async run(job: GuestJob): Promise<GuestResult> {
    const result = await this.#attempt<GuestResult>('calls', job);
    return typeof result === 'string' ? { ok: false, cause: result } : result;
  }

  /** Steps go to a process one by one, so that killing it loses none that has finished. */
  runChain(job: ChainJob, host?: HostCallback): Promise<StepResult[]> {
    let preload: Preload | null = null;
    return runChain(job, async (step, next) => {
      const granted = needsHost(step.capabilities) ? host : undefined;
      const running = this.#attempt<StepResult>('step', step, granted, preload?.book(step));
      preload = next ? this.#preload(next) : null;
      const result = await running;
      // With no second try, nothing shows that the code was the cause.
      if (result === 'crash' && granted) throw new Error('Its process ended.');
      return typeof result === 'string'
        ? stopped(result, result === 'timeout' ? step.deadlineMs : 0)
        : result;
    }).finally(() => preload?.giveUp());
  }

  async close(): Promise<void> {
    this.#callbacks.close();
    await this.#supply.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** Loading an isolate is most of a short step's time, so a spare process does that while the step before runs. */
  #preload(code: StepCode): Preload | null {
    const guest = this.#supply.spare();
    if (!guest) return null;
    const order = Promise.withResolvers<StepOrder | null>();
    const reply = this.#callbacks.during(
      () => order.promise,
      (token) => guest.ready.then(() => guest.ask<object>(`/preload/${token}`, code)),
    );
    reply.catch(() => {});

    let open = true;
    const book = (job: StepJob | null): Booking | null => {
      if (!open) return null;
      open = false;
      clearTimeout(timer);
      return { guest, start: (token) => (order.resolve(job && { job, token }), reply) };
    };
    const giveUp = (): void => {
      const booking = book(null);
      if (booking) this.#runOnce(booking, code.deadlineMs).catch(() => {});
    };
    const timer = setTimeout(giveUp, PRELOAD_MS);
    return { book, giveUp };
  }

  /** A process can die for reasons that are not its guest's, so a job without side effects runs again. */
  async #attempt<Result extends object>(
    kind: 'calls' | 'step',
    job: GuestJob | StepJob,
    host?: HostCallback,
    preloaded?: Booking | null,
  ): Promise<Result | Death> {
    const book = async (): Promise<Booking> => {
      const guest = await this.#supply.acquire();
      return { guest, start: (token) => guest.ask(`/${kind}/${token}`, job) };
    };
    const first = await this.#runOnce<Result>(preloaded ?? (await book()), job.deadlineMs, host);
    return first === 'crash' && !host ? this.#runOnce(await book(), job.deadlineMs) : first;
  }

  async #runOnce<Result extends object>(
    { guest, start }: Booking,
    deadlineMs: number,
    host?: HostCallback,
  ): Promise<Result | Death> {
    let deadline: GuestDeadline | undefined;
    try {
      await guest.ready;
      const clock = (deadline = new GuestDeadline(guest, deadlineMs));
      this.#supply.deadlines.add(clock);
      const result = await this.#callbacks.during(
        host && ((method, args) => clock.waitFor(host(method, args))),
        start,
      );
      // A step that was given up on may still be running, and must not meet the next guest.
      if ('reason' in result && result.reason === 'timeout') void guest.kill();
      return result as Result;
    } catch (error) {
      void guest.kill();
      if (!deadline || this.#supply.closed) throw error;
      return deadline.passed ? 'timeout' : 'crash';
    } finally {
      deadline?.clear();
      if (deadline) this.#supply.deadlines.delete(deadline);
      this.#supply.release(guest);
    }
  }
}
