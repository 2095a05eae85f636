import { LIMITS } from '#core/limits.ts';
import { seededRandom } from '#core/random.ts';

/** 2025-01-01T00:00:00Z, the time at which a call starts unless it names another. */
const EPOCH = 1_735_689_600_000;

interface Timer {
  due: number;
  every: number | null;
  fire(): void;
}

/** What one call sees of time, chance and the console. Timers cost no real time. */
export class World {
  elapsed = 0;
  logs = '';
  /** Whether the call has read the clock or a random number. */
  consulted = false;
  readonly start: number;
  readonly random: () => number;
  readonly timers = new Map<number, Timer>();
  #lastTimer = 0;

  constructor(seed: number, moment?: number) {
    this.start = moment ?? EPOCH;
    this.random = seededRandom(seed + (moment ?? 0));
  }

  schedule(fire: () => void, delay: unknown, repeat: boolean): number {
    const wait = Math.max(0, Number(delay) || 0);
    this.timers.set(++this.#lastTimer, {
      due: this.elapsed + wait,
      every: repeat ? Math.max(1, wait) : null,
      fire,
    });
    return this.#lastTimer;
  }

  /** Moves the clock to the next timer and fires it. False when there is none. */
  advance(): boolean {
    let next: [number, Timer] | undefined;
    for (const entry of this.timers) if (!next || entry[1].due < next[1].due) next = entry;
    if (!next) return false;
    const [id, timer] = next;
    this.elapsed = timer.due;
    if (timer.every === null) this.timers.delete(id);
    else timer.due += timer.every;
    timer.fire();
    return true;
  }
}

/** Points the isolate's globals at whichever world `current` returns. */
export function installWorld(current: () => World, show: ((value: unknown) => string) | null): void {
  const consult = (): World => {
    const world = current();
    world.consulted = true;
    return world;
  };
  const now = (): number => consult().start + current().elapsed;
  const timer =
    (repeat: boolean) =>
    (callback: (...args: unknown[]) => void, delay: unknown, ...args: unknown[]): number =>
      current().schedule(() => callback(...args), delay, repeat);
  const clear = (id: number): void => void current().timers.delete(id);
  const log = (...items: unknown[]): void => {
    const world = current();
    if (!show || world.logs.length >= LIMITS.logChars) return;
    world.logs = `${world.logs}${items.map(show).join(' ')}\n`.slice(0, LIMITS.logChars);
  };

  const RealDate = Date;
  RealDate.now = now;
  const SeededDate = new Proxy(RealDate, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
    apply: () => new RealDate(now()).toString(),
  });
  RealDate.prototype.constructor = SeededDate;
  Math.random = () => consult().random();
  performance.now = () => current().elapsed;
  Object.assign(console, { log, info: log, warn: log, error: log, debug: log });
  Object.assign(globalThis, {
    Date: SeededDate,
    setTimeout: timer(false),
    setInterval: timer(true),
    clearTimeout: clear,
    clearInterval: clear,
  });
}
