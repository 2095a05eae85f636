import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { GuestDeadline } from './deadline.ts';
import { GuestProcess } from './process.ts';
import { built } from '../paths.ts';

const CORES = availableParallelism();
/** More than the cores, so that a few runaways do not hold up everyone else. */
const MOST_PROCESSES = CORES + 4;
/** Guests that only wait, for a timer or a model, use no processor, so this many more make room for others. */
const MOST_RESTING = 16;
const GROW_AFTER_MS = 250;
const RETIRE_AFTER_MS = 30_000;
/** workerd keeps a few kilobytes for each isolate that it has ever loaded. */
const RETIRE_AFTER_JOBS = 2_500;

/** Lends out guest processes, first come first served, and keeps as many as the work calls for. */
export class GuestSupply {
  /** Those of the guests that are running. */
  readonly deadlines = new Set<GuestDeadline>();
  closed = false;
  readonly #folder: string;
  readonly #hostSocket: string;
  readonly #all = new Set<GuestProcess>();
  readonly #idle: { guest: GuestProcess; since: number }[] = [];
  readonly #waiting: ((guest: GuestProcess) => void)[] = [];
  readonly #upkeep = setInterval(() => this.#resize(), GROW_AFTER_MS).unref();
  #started = 0;
  #starting = 0;

  constructor(folder: string, hostSocket: string) {
    this.#folder = folder;
    this.#hostSocket = hostSocket;
    this.#start();
  }

  /** Whichever is first: a process that comes free, or one that has been started meanwhile. */
  async acquire(): Promise<GuestProcess> {
    if (this.closed) throw new Error('The sandbox is closed.');
    return this.spare() ?? new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** A process that nobody is waiting for, if there is one. */
  spare(): GuestProcess | null {
    if (this.closed) return null;
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) if (idle.guest.alive) return idle.guest;
    if (this.#starting <= this.#waiting.length && this.#alive() < CORES) this.#start();
    return null;
  }

  release(used: GuestProcess): void {
    if (this.closed) return;
    if (used.jobs >= RETIRE_AFTER_JOBS) void used.kill();
    if (used.alive) this.#offer(used);
    else this.#start();
  }

  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.#upkeep);
    await Promise.all([...this.#all].map((guest) => guest.kill()));
  }

  #alive(): number {
    return [...this.#all].filter((guest) => guest.alive).length;
  }

  #offer(guest: GuestProcess): void {
    const next = this.#waiting.shift();
    if (next) next(guest);
    else this.#idle.push({ guest, since: performance.now() });
  }

  #start(): void {
    const socket = join(this.#folder, String(++this.#started));
    const guest = new GuestProcess(built('guest', 'guest.capnp'), socket, [
      '--external-addr',
      `host=unix:${this.#hostSocket}`,
    ]);
    this.#all.add(guest);
    void guest.exited.then(() => this.#all.delete(guest));
    this.#starting++;
    // One that fails to start is offered too, so that whoever waits learns why.
    void Promise.allSettled([guest.ready]).then(() => (this.#starting--, this.#offer(guest)));
  }

  #resize(): void {
    const now = performance.now();
    const running = [...this.deadlines];
    const resting = running.filter((guest) => guest.resting).length;
    // On a machine that is merely busy, another process would cost memory and gain nothing.
    const lingering = running.filter((guest) => guest.resting || guest.usedMs > GROW_AFTER_MS).length;
    const stuck = this.#waiting.length > 0 && lingering >= this.#all.size;
    if (stuck && this.#all.size < MOST_PROCESSES + Math.min(resting, MOST_RESTING)) this.#start();
    const oldest = this.#idle[0];
    if (oldest && this.#all.size > 1 && now - oldest.since > RETIRE_AFTER_MS)
      void this.#idle.shift()?.guest.kill();
  }
}
