import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { SqlReply } from '#code/sql-protocol.ts';
import { LIMITS } from '#core/limits.ts';
import { GuestDeadline } from './deadline.ts';
import { GuestProcess } from './process.ts';
import type { HostRoutes } from '../host.ts';
import { built } from '../paths.ts';

/**
 * Holds the guests' SQL stores in a process of their own, since an endless query would freeze the
 * app's. It takes one call at a time, so that killing it fails only that call.
 */
export class GuestSqlProcess {
  readonly #scratch: string;
  readonly #folder: string;
  #process: GuestProcess | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  readonly routes: HostRoutes = {
    'POST sql': async (_id, request) => {
      const call = (await json(request)) as object;
      const reply = this.#queue.then(() => this.#perform(call));
      this.#queue = reply.catch(() => {});
      return reply;
    },
  };

  constructor(scratch: string, folder: string) {
    this.#scratch = scratch;
    this.#folder = folder;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#process?.kill();
  }

  async #perform(call: object): Promise<SqlReply> {
    if (!this.#process?.alive) this.#process = this.#start();
    const store = this.#process;
    await store.ready;
    const deadline = new GuestDeadline(store, LIMITS.guestSqlMs);
    try {
      return await store.ask<SqlReply>('/', call);
    } catch (error) {
      await store.kill();
      if (!deadline.passed) throw error;
      return { error: `The query ran for more than ${LIMITS.guestSqlMs / 1_000} seconds`, timeout: true };
    } finally {
      deadline.clear();
    }
  }

  #start(): GuestProcess {
    if (this.#closed) throw new Error('The SQL stores are closed.');
    mkdirSync(this.#folder, { recursive: true });
    const options = ['--directory-path', `disk=${this.#folder}`];
    return new GuestProcess(built('guest', 'sql.capnp'), join(this.#scratch, 'sql'), options);
  }
}
