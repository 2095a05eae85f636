import { messageOf } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import type { Value } from '#core/value/value.ts';
import type { GuestSql, Performed, SizeLimit } from './sql-object.ts';
import { LEDGER, OBJECT_PREFIX, type SqlOperation, type SqlParam, type SqlReply } from './sql-protocol.ts';

/** What even an empty store counts for, so that the total bounds their number too. */
const LEAST_BYTES = 50_000;
/** A rollback of more than this leaves a log that is worth freeing at once. */
const LARGE_LOG_BYTES = 10_000_000;

const STORE_FULL = `A labDo store may hold ${LIMITS.guestStoreBytes / 1e6} MB at most, so nothing was written. Delete some of its keys or rows`;
const ALL_FULL = `The labDo stores may hold ${LIMITS.guestStoresBytes / 1e6} MB in all, so nothing was written. An admin can delete some under Admin → Stores`;

/**
 * The guests' SQL stores, held to their limits. A store's file does not shrink when rows are deleted,
 * so it counts for the largest that it has been, until it is cleared.
 */
export class SqlStores {
  readonly #objects: DurableObjectNamespace<GuestSql>;

  constructor(objects: DurableObjectNamespace<GuestSql>) {
    this.#objects = objects;
  }

  async perform(name: string, operation: SqlOperation): Promise<SqlReply> {
    try {
      if (name.startsWith(OBJECT_PREFIX) && ['write', 'put'].includes(operation.op))
        return await this.#write(name, operation);
      const { reply } = await this.#ask(name, operation);
      if (operation.op === 'clear') await this.#ledger('DELETE FROM sizes WHERE name = ?', name);
      return reply;
    } catch (error) {
      // A statement that ends its own transaction, such as INSERT OR ROLLBACK, resets the object.
      return { error: messageOf(error) };
    }
  }

  async #write(name: string, operation: SqlOperation): Promise<SqlReply> {
    const [{ own, total }] = (await this.#ledger(
      'SELECT total(bytes) AS total, total(bytes) FILTER (WHERE name = ?) AS own FROM sizes',
      name,
    )) as [{ own: number; total: number }];
    const left = own + Math.max(0, LIMITS.guestStoresBytes - total);
    const room =
      left < LIMITS.guestStoreBytes
        ? { bytes: left < LEAST_BYTES ? 0 : left, refusal: ALL_FULL }
        : { bytes: LIMITS.guestStoreBytes, refusal: STORE_FULL };

    const { reply, bytes } = await this.#ask(name, operation, room);
    if ('value' in reply && bytes > own)
      await this.#ledger('REPLACE INTO sizes VALUES (?, ?)', name, Math.max(bytes, LEAST_BYTES));
    return reply;
  }

  async #ledger(sql: string, ...params: SqlParam[]): Promise<Value> {
    const { reply } = await this.#ask(LEDGER, { op: 'write', statements: [{ sql, params }] });
    if ('error' in reply) throw new Error(reply.error);
    return reply.value;
  }

  async #ask(name: string, operation: SqlOperation, room?: SizeLimit): Promise<Performed> {
    const json = await this.#objects.getByName(name).perform(name, JSON.stringify(operation), room);
    const performed = JSON.parse(json) as Performed;
    // Closing ends the object, and so the call.
    if (performed.undoneBytes > LARGE_LOG_BYTES) await this.#ask(name, { op: 'close' }).catch(() => {});
    return performed;
  }
}
