import { DurableObject } from 'cloudflare:workers';
import { messageOf } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { mapFields, type Fields, type Value } from '#core/value/value.ts';
import { DATABASE, type SqlOperation, type SqlReply, type Statement } from './sql-protocol.ts';

const ROLL_BACK = Symbol('roll back');

/** These belong to the connection, so a rollback would leave them set for the next reader. */
const RESET_PRAGMAS = `PRAGMA case_sensitive_like = off; PRAGMA reverse_unordered_selects = off;
  PRAGMA ignore_check_constraints = off; PRAGMA recursive_triggers = off`;

/** One of the guests' SQL stores. D1 cannot be made read-only, but a transaction here can always be undone. */
export class GuestSql extends DurableObject<object> {
  /** Takes and gives JSON text, as the local process does. */
  async perform(name: string, json: string): Promise<string> {
    let reply: SqlReply;
    try {
      if (name === DATABASE) this.#prepareDatabase();
      reply = { value: this.#apply(JSON.parse(json) as SqlOperation) };
    } catch (error) {
      reply = { error: messageOf(error) };
    }
    return JSON.stringify(reply);
  }

  #apply(operation: SqlOperation): Value | undefined {
    const { storage } = this.ctx;
    switch (operation.op) {
      case 'read':
        return this.#read(operation);
      case 'write':
        return storage.transactionSync(() => operation.statements.map((each) => this.#rows(each)).at(-1));
      case 'get':
        return storage.kv.get<Value>(operation.key);
      case 'put':
        return void storage.kv.put(operation.key, operation.value);
      case 'delete':
        return void storage.kv.delete(operation.key);
    }
  }

  #read(statement: Statement): Fields[] {
    const { storage } = this.ctx;
    const state = (): string =>
      JSON.stringify(storage.sql.exec('SELECT total_changes(), group_concat(sql) FROM sqlite_master').one());
    let rows: Fields[] = [];
    try {
      storage.transactionSync(() => {
        const before = state();
        rows = this.#rows(statement);
        // The rollback is the guard. This only keeps a write from seeming to have worked.
        throw state() === before
          ? ROLL_BACK
          : new Error('This database is read-only, and the query would change it');
      });
    } catch (error) {
      if (error !== ROLL_BACK) throw error;
    } finally {
      if (/pragma/i.test(statement.sql)) storage.sql.exec(RESET_PRAGMAS);
    }
    return rows;
  }

  #rows({ sql, params }: Statement): Fields[] {
    const rows: Fields[] = [];
    let size = 0;
    for (const row of this.ctx.storage.sql.exec(sql, ...params)) {
      const fields = mapFields(row, (cell) =>
        cell instanceof ArrayBuffer ? [...new Uint8Array(cell)] : cell,
      );
      size += JSON.stringify(fields).length;
      if (size > LIMITS.codeOutputChars)
        throw new Error(`The query gives more than ${LIMITS.codeOutputChars} characters. Add a LIMIT`);
      rows.push(fields);
    }
    return rows;
  }

  /** Lab's examples expect this table. An admin may drop it for good. */
  #prepareDatabase(): void {
    const { kv, sql } = this.ctx.storage;
    if (kv.get('prepared')) return;
    sql.exec(`CREATE TABLE lab_demo (id INTEGER PRIMARY KEY, note TEXT NOT NULL);
      INSERT INTO lab_demo VALUES (1, 'engine-d1-demo')`);
    kv.put('prepared', true);
  }
}
