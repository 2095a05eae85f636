import { globSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { SqlOperation, SqlReply } from '#code/sql-protocol.ts';
import { LIMITS } from '#core/limits.ts';
import { GuestDeadline } from './deadline.ts';
import { GuestProcess } from './process.ts';
import type { HostRoutes } from '../host.ts';
import { built } from '../paths.ts';

interface Call {
  name: string;
  operation: SqlOperation;
}

/** SQLite logs a statement's writes as it goes, and its store can be measured only at the end. */
const MOST_LOG_BYTES = 3 * LIMITS.guestStoreBytes;
const LOG_POLL_MS = 50;

const TOO_SLOW: SqlReply = {
  error: `The query ran for more than ${LIMITS.guestSqlMs / 1_000} seconds`,
  reason: 'timeout',
};
const TOO_LARGE: SqlReply = {
  error: `The query wrote more than ${MOST_LOG_BYTES / 1e6} MB, so it was undone`,
  reason: 'budget',
};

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
      const call = (await json(request)) as Call;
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

  async #perform(call: Call): Promise<SqlReply> {
    const store = await this.#running();
    const deadline = new GuestDeadline(store, LIMITS.guestSqlMs);
    const started = Date.now();
    let overflowed = false;
    const watch = setInterval(() => {
      overflowed ||= this.#hasLargeLog(started);
      if (overflowed) void store.kill();
    }, LOG_POLL_MS);
    try {
      return await store.ask<SqlReply>('/', call).finally(() => {
        deadline.clear();
        clearInterval(watch);
      });
    } catch (error) {
      await store.kill();
      // The killed process has left its log behind.
      await (await this.#running()).ask('/', { name: call.name, operation: { op: 'close' } } satisfies Call);
      if (overflowed) return TOO_LARGE;
      if (deadline.passed) return TOO_SLOW;
      throw error;
    }
  }

  /** A log that has not been written since `since` is not this call's. */
  #hasLargeLog(since: number): boolean {
    return globSync('*/*-wal', { cwd: this.#folder }).some((path) => {
      const log = statSync(join(this.#folder, path), { throwIfNoEntry: false });
      return log && log.size > MOST_LOG_BYTES && log.mtimeMs >= since;
    });
  }

  async #running(): Promise<GuestProcess> {
    const store = this.#process?.alive ? this.#process : (this.#process = this.#start());
    await store.ready;
    return store;
  }

  #start(): GuestProcess {
    if (this.#closed) throw new Error('The SQL stores are closed.');
    mkdirSync(this.#folder, { recursive: true });
    const options = ['--directory-path', `disk=${this.#folder}`];
    return new GuestProcess(built('guest', 'sql.capnp'), join(this.#scratch, 'sql'), options);
  }
}
