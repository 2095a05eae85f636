import { LIMITS } from '#core/limits.ts';
import { mapFields } from '#core/value/value.ts';
import type { Statement } from './sql-protocol.ts';

/** An integer that no JavaScript number holds is a BigInt, and a blob is a list of bytes. */
export type Row = Record<string, string | number | bigint | number[] | null>;

/** The runtime gives each 64-bit integer as the nearest double. */
const mayBeRounded = (cell: unknown): boolean =>
  typeof cell === 'number' && Math.abs(cell) > Number.MAX_SAFE_INTEGER && Math.abs(cell) <= 2 ** 63;

function collect(names: string[], cells: Iterable<unknown[]>): Row[] {
  const rows: Row[] = [];
  let size = 0;
  for (const values of cells) {
    const row = mapFields(Object.fromEntries(names.map((name, index) => [name, values[index]])), (cell) =>
      cell instanceof ArrayBuffer ? [...new Uint8Array(cell)] : cell,
    );
    size += JSON.stringify(row, (_key, cell) => (typeof cell === 'bigint' ? String(cell) : cell)).length;
    if (size > LIMITS.codeOutputChars)
      throw new Error(`The query gives more than ${LIMITS.codeOutputChars} characters. Add a LIMIT`);
    rows.push(row as Row);
  }
  return rows;
}

/** Asks again, for each large integer as its digits. Only a single SELECT fits inside another, so no write is repeated. */
function exactRows(sql: SqlStorage, statement: Statement, names: string[]): Row[] {
  const columns = names.map((_, index) => `c${index}`);
  // Text is marked too, so that it is told from digits.
  const marked = columns.map(
    (c) => `CASE WHEN typeof(${c}) = 'text' THEN 't' || ${c}
      WHEN typeof(${c}) = 'integer' AND ${c} NOT BETWEEN ${Number.MIN_SAFE_INTEGER} AND ${Number.MAX_SAFE_INTEGER}
      THEN 'i' || ${c} ELSE ${c} END`,
  );
  const inner = statement.sql.trimEnd().replace(/;$/, '');
  let cursor: SqlStorageCursor<Record<string, SqlStorageValue>>;
  try {
    cursor = sql.exec(
      `WITH _exact(${columns.join()}) AS MATERIALIZED (${inner}\n) SELECT ${marked.join()} FROM _exact`,
      ...statement.params,
    );
  } catch {
    throw new Error(
      'The result has a number too large to be read exactly. Read it in a SELECT of its own, or with CAST(… AS TEXT)',
    );
  }
  const unmark = (cell: SqlStorageValue): unknown =>
    typeof cell !== 'string' ? cell : cell.startsWith('i') ? BigInt(cell.slice(1)) : cell.slice(1);
  return collect(
    names,
    Iterator.from(cursor.raw()).map((cells) => cells.map(unmark)),
  );
}

/** Runs a statement, and gives its rows with no integer rounded. */
export function rowsOf(sql: SqlStorage, statement: Statement): Row[] {
  const cursor = sql.exec(statement.sql, ...statement.params);
  const names = cursor.columnNames;
  const rows = collect(names, cursor.raw());
  return rows.some((row) => Object.values(row).some(mayBeRounded)) ? exactRows(sql, statement, names) : rows;
}
