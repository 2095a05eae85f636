import type { Reason } from '#core/receipt/verdict.ts';
import type { Value } from '#core/value/value.ts';

export type SqlParam = string | number | null;

export interface Statement {
  sql: string;
  params: SqlParam[];
}

/** One call on a SQL store. Values go both ways with tags for what JSON lacks. */
export type SqlOperation =
  /** Leaves the store as it was, whatever the SQL says. */
  | ({ op: 'read' } & Statement)
  /** All of the statements or none. Gives the last one's rows. */
  | { op: 'write'; statements: Statement[] }
  | { op: 'get' | 'delete'; key: string }
  | { op: 'put'; key: string; value: Value }
  /** Empties the store, and gives its room back. */
  | { op: 'clear' }
  /** Closes the store's files, which frees the log of a transaction that was undone. */
  | { op: 'close' };

/** An error has a `reason` when it is a limit's. */
export type SqlReply = { value: Value } | { error: string; reason?: Extract<Reason, 'timeout' | 'budget'> };

/** The store that `d1Read` reads. Those of `durableObjectFetch` have a prefix, so no name reaches it. */
export const DATABASE = 'database';
export const OBJECT_PREFIX = 'object:';
export const objectStore = (name: string): string => OBJECT_PREFIX + name;

/** The store whose table `sizes (name, bytes)` has the largest that each `durableObjectFetch` store has been. */
export const LEDGER = 'ledger';
