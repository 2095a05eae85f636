import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { needsHost } from '#core/capabilities.ts';
import { messageOf } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import type { Value } from '#core/value.ts';
import { runChain, stopped } from '#sandbox/chain.ts';
import type {
  ChainJob,
  ChainSandbox,
  GuestJob,
  GuestResult,
  HostCallback,
  Sandbox,
  StepJob,
  StepResult,
} from '#sandbox/types.ts';
import { GuestDeadline } from './guest-deadline.ts';
import { GuestProcess } from './guest-process.ts';
import { built } from './paths.ts';

const CORES = availableParallelism();
/** More than the cores, so that a few runaways do not hold up everyone else. */
const MOST_PROCESSES = CORES + 4;
/** Guests that only wait, for a timer or a model, use no processor, so this many more make room for others. */
const MOST_RESTING = 16;
const GROW_AFTER_MS = 250;
const RETIRE_AFTER_MS = 30_000;

type JobKind = 'calls' | 'step';
/** Why a process ended under its guest. */
type Death = 'timeout' | 'crash';

/**
 * The local sandbox. workerd ignores CPU limits here, so each guest has a process to itself while
 * it runs, and a runaway is ended by killing that process.
 */
export class GuestPool implements Sandbox, ChainSandbox {
  readonly #folder: string;
  readonly #callbacks = new Map<string, HostCallback>();
  readonly #hostServer: Server;
  readonly #all = new Set<GuestProcess>();
  readonly #deadlines = new Set<GuestDeadline>();
  readonly #idle: { guest: GuestProcess; since: number }[] = [];
  readonly #waiting: ((guest: GuestProcess) => void)[] = [];
  readonly #upkeep = setInterval(() => this.#resize(), GROW_AFTER_MS).unref();
  #started = 0;
  #closed = false;

  constructor(parentFolder: string = tmpdir()) {
    this.#folder = mkdtempSync(join(parentFolder, 'molt-guests-'));
    this.#hostServer = createServer((request, response) => void this.#answer(request, response));
    this.#hostServer.listen(join(this.#folder, 'host')).unref();
    this.#release(this.#start());
  }

  async run(job: GuestJob, host?: HostCallback): Promise<GuestResult> {
    const result = await this.#attempt<GuestResult>('calls', job, host);
    return typeof result === 'string' ? { ok: false, cause: result } : result;
  }

  /** Steps go to a process one by one, so that killing it loses none that has finished. */
  runChain(job: ChainJob, host?: HostCallback): Promise<StepResult[]> {
    return runChain(job, async (step) => {
      const granted = needsHost(step.capabilities) ? host : undefined;
      const result = await this.#attempt<StepResult>('step', step, granted);
      // With no second try, nothing shows that the code was the cause.
      if (result === 'crash' && granted) throw new Error('Its process ended.');
      return typeof result === 'string'
        ? stopped(result, result === 'timeout' ? step.deadlineMs : 0)
        : result;
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#upkeep);
    this.#hostServer.close();
    await Promise.all([...this.#all].map((guest) => guest.kill()));
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** A process can die for reasons that are not its guest's, so a job without side effects runs again. */
  async #attempt<Result extends object>(
    kind: JobKind,
    job: GuestJob | StepJob,
    host?: HostCallback,
  ): Promise<Result | Death> {
    const first = await this.#runOnce<Result>(kind, job, host);
    return first === 'crash' && !host ? this.#runOnce(kind, job) : first;
  }

  async #runOnce<Result extends object>(
    kind: JobKind,
    job: GuestJob | StepJob,
    host?: HostCallback,
  ): Promise<Result | Death> {
    const guest = await this.#acquire();
    const token = host ? randomId() : '';
    let deadline: GuestDeadline | undefined;
    try {
      await guest.ready;
      const clock = (deadline = new GuestDeadline(guest, job.deadlineMs));
      this.#deadlines.add(clock);
      if (host) this.#callbacks.set(token, (method, args) => clock.waitFor(host(method, args)));
      const result = await guest.ask<Result>(`/${kind}/${token}`, job);
      // A step that was given up on may still be running, and must not meet the next guest.
      if ('reason' in result && result.reason === 'timeout') void guest.kill();
      return result;
    } catch (error) {
      void guest.kill();
      if (!deadline || this.#closed) throw error;
      return deadline.passed ? 'timeout' : 'crash';
    } finally {
      deadline?.clear();
      if (deadline) this.#deadlines.delete(deadline);
      this.#callbacks.delete(token);
      this.#release(guest);
    }
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const host = this.#callbacks.get(request.url?.slice(1) ?? '');
      if (!host) throw new Error('This guest has ended.');
      const { method, args } = (await json(request)) as { method: string; args: Value[] };
      response.end(JSON.stringify(await host(method, args)));
    } catch (error) {
      response.writeHead(400).end(messageOf(error));
    }
  }

  #start(): GuestProcess {
    const socket = join(this.#folder, String(++this.#started));
    const guest = new GuestProcess(built('guest', 'guest.capnp'), socket, [
      '--external-addr',
      `host=unix:${join(this.#folder, 'host')}`,
    ]);
    this.#all.add(guest);
    void guest.exited.then(() => this.#all.delete(guest));
    return guest;
  }

  async #acquire(): Promise<GuestProcess> {
    if (this.#closed) throw new Error('The sandbox is closed.');
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) if (idle.guest.alive) return idle.guest;
    if (this.#all.size < CORES) return this.#start();
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #release(used: GuestProcess): void {
    if (this.#closed) return;
    const guest = used.alive ? used : this.#start();
    const next = this.#waiting.shift();
    if (next) next(guest);
    else this.#idle.push({ guest, since: performance.now() });
  }

  #resize(): void {
    const now = performance.now();
    const running = [...this.#deadlines];
    const resting = running.filter((guest) => guest.resting).length;
    // On a machine that is merely busy, another process would cost memory and gain nothing.
    const lingering = running.filter((guest) => guest.resting || guest.usedMs > GROW_AFTER_MS).length;
    const stuck = this.#waiting.length > 0 && lingering >= this.#all.size;
    if (stuck && this.#all.size < MOST_PROCESSES + Math.min(resting, MOST_RESTING))
      this.#release(this.#start());
    const oldest = this.#idle[0];
    if (oldest && this.#all.size > 1 && now - oldest.since > RETIRE_AFTER_MS)
      void this.#idle.shift()?.guest.kill();
  }
}
