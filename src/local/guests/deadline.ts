import type { GuestProcess } from './process.ts';

const POLL_MS = 100;
/** How far a busy machine may stretch a deadline before the guest is ended all the same. */
const MOST_STRETCH = 10;

/**
 * Kills a guest's process once it has used its time. Processor time is what counts where it can
 * be read, so that a busy machine fails nobody; time spent waiting for the host never counts.
 */
export class GuestDeadline {
  passed = false;
  /** True while the guest only waits, for a timer or for the host. */
  resting = false;
  usedMs = 0;
  #waits = 0;
  readonly #timer: NodeJS.Timeout;

  constructor(guest: GuestProcess, deadlineMs: number) {
    const start = guest.usage();
    let before = start;
    let wallMs = 0;
    this.#timer = setInterval(() => {
      if (this.#waits === 0) wallMs += POLL_MS;
      const now = guest.usage();
      this.resting = now ? now.asleep && now.cpuMs === before?.cpuMs : this.#waits > 0;
      this.usedMs = start && now ? now.cpuMs - start.cpuMs : wallMs;
      before = now;
      if (this.usedMs <= deadlineMs && wallMs <= MOST_STRETCH * deadlineMs) return;
      this.passed = true;
      void guest.kill();
    }, POLL_MS);
  }

  async waitFor<T>(work: Promise<T>): Promise<T> {
    this.#waits++;
    try {
      return await work;
    } finally {
      this.#waits--;
    }
  }

  clear(): void {
    clearInterval(this.#timer);
  }
}
