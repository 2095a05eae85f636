import { DurableObject } from 'cloudflare:workers';
import { messageOf } from '#core/errors.ts';
import { decode } from '#core/value/value.ts';
import { encodeExactly } from '#sandbox/step-values.ts';
import { DATABASE, LEDGER, type SqlOperation, type SqlReply, type Statement } from './sql-protocol.ts';
import { rowsOf, type Row } from './sql-rows.ts';

const ROLL_BACK = Symbol('roll back');

/** These belong to the connection, so a rollback would leave them set for the next reader. */
const RESET_PRAGMAS = `PRAGMA case_sensitive_like = off; PRAGMA reverse_unordered_selects = off;
  PRAGMA ignore_check_constraints = off; PRAGMA recursive_triggers = off`;

const FIRST_TABLES: Record<string, string> = {
  // Lab's examples expect this table. An admin may drop it for good.
  [DATABASE]: `CREATE TABLE lab_demo (id INTEGER PRIMARY KEY, note TEXT NOT NULL);
    INSERT INTO lab_demo VALUES (1, 'engine-d1-demo')`,
  [LEDGER]: 'CREATE TABLE sizes (name TEXT PRIMARY KEY, bytes INTEGER NOT NULL)',
};

/** The size that a store may reach, and the error for a write that would pass it. */
export interface SizeLimit {
  bytes: number;
  refusal: string;
}

export interface Performed {
  reply: SqlReply;
  /** The store's size afterwards, and how much more it held before a rollback. */
  bytes: number;
  undoneBytes: number;
}

/** One of the guests' SQL stores. D1 cannot be made read-only, but a transaction here can always be undone. */
export class GuestSql extends DurableObject<object> {
  #mostBytes = 0;

  /** Takes a SqlOperation and gives a Performed, both as JSON text. */
  async perform(name: string, json: string, room?: SizeLimit): Promise<string> {
    const operation = JSON.parse(json) as SqlOperation;
    const { storage } = this.ctx;
    if (operation.op === 'close') this.ctx.abort('The store was closed');
    if (operation.op === 'clear') await storage.deleteAll();
    let reply: SqlReply;
    this.#mostBytes = 0;
    try {
      this.#prepare(name);
      reply = { value: encodeExactly(this.#apply(operation, room)) };
    } catch (error) {
      reply =
        error === room
          ? { error: (error as SizeLimit).refusal, reason: 'budget' }
          : { error: messageOf(error) };
    }
    const bytes = storage.sql.databaseSize;
    return JSON.stringify({ reply, bytes, undoneBytes: this.#mostBytes - bytes } satisfies Performed);
  }

  #apply(operation: SqlOperation, room?: SizeLimit): unknown {
    const { kv, sql } = this.ctx.storage;
    switch (operation.op) {
      case 'read':
        return this.#read(operation);
      case 'write':
        return this.#change(() => operation.statements.map((each) => rowsOf(sql, each)).at(-1), room);
      case 'get':
        return kv.get(operation.key);
      case 'put':
        return this.#change(() => kv.put(operation.key, decode(operation.value)), room);
      case 'delete':
        return void kv.delete(operation.key);
    }
  }

  /** All of `work` or none. A store that is already past its room may still be changed, if it does not grow. */
  #change<T>(work: () => T, room?: SizeLimit): T {
    const { storage } = this.ctx;
    const before = storage.sql.databaseSize;
    return storage.transactionSync(() => {
      try {
        const result = work();
        if (room && storage.sql.databaseSize > Math.max(room.bytes, before)) throw room;
        return result;
      } finally {
        this.#mostBytes = storage.sql.databaseSize;
      }
    });
  }

  #read(statement: Statement): Row[] {
    const { sql } = this.ctx.storage;
    const state = (): string =>
      JSON.stringify(sql.exec('SELECT total_changes(), group_concat(sql) FROM sqlite_master').one());
    let rows: Row[] = [];
    try {
      this.#change(() => {
        const before = state();
        rows = rowsOf(sql, statement);
        // The rollback is the guard. This only keeps a write from seeming to have worked.
        throw state() === before
          ? ROLL_BACK
          : new Error('This database is read-only, and the query would change it');
      });
    } catch (error) {
      if (error !== ROLL_BACK) throw error;
    } finally {
      if (/pragma/i.test(statement.sql)) sql.exec(RESET_PRAGMAS);
    }
    return rows;
  }

  #prepare(name: string): void {
    const { kv, sql } = this.ctx.storage;
    const tables = FIRST_TABLES[name];
    if (!tables || kv.get('prepared')) return;
    sql.exec(tables);
    kv.put('prepared', true);
  }
}
