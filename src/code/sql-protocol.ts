import type { Value } from '#core/value/value.ts';

export type SqlParam = string | number | null;

export interface Statement {
  sql: string;
  params: SqlParam[];
}

/** One call on a SQL store. */
export type SqlOperation =
  /** Leaves the store as it was, whatever the SQL says. */
  | ({ op: 'read' } & Statement)
  /** All of the statements or none. Gives the last one's rows. */
  | { op: 'write'; statements: Statement[] }
  | { op: 'get' | 'delete'; key: string }
  | { op: 'put'; key: string; value: Value };

export type SqlReply = { value?: Value } | { error: string; timeout?: true };

/** The store that `d1Read` reads. Those of `durableObjectFetch` have a prefix, so no name reaches it. */
export const DATABASE = 'database';
export const objectStore = (name: string): string => `object:${name}`;
