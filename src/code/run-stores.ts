import { LIMITS } from '#core/limits.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { callSql } from './platform.ts';
import { objectStore, type SqlOperation } from './sql-protocol.ts';

/** One run's way to the `labDo` stores. */
export class RunStores {
  readonly #env: Env;
  /** Even reading a store makes a file for it. */
  readonly #names = new Set<string>();
  #last: Promise<unknown> = Promise.resolve();

  constructor(env: Env) {
    this.#env = env;
  }

  /** Calls take turns, so that writes made at once cannot each be promised the same room. */
  async call(name: string, operation: SqlOperation): Promise<unknown> {
    if (!this.#names.has(name) && this.#names.size >= LIMITS.guestStoresPerRun)
      throw new Halt('budget', `A run may use ${LIMITS.guestStoresPerRun} labDo stores at most`);
    this.#names.add(name);
    const result = this.#last.then(() => callSql(this.#env, objectStore(name), operation));
    this.#last = result.catch(() => {});
    return result;
  }
}
