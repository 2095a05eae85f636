import Papa from 'papaparse';
import { Refusal } from '#core/errors.ts';
import type { SqlParam, Statement } from './sql-protocol.ts';

const MOST_COLUMNS = 100;

const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** "007" and a 20-digit id would change as numbers, so they stay text. */
function isNumber(cell: string): boolean {
  return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(cell) && cell.replace(/\D/g, '').length <= 15;
}

export interface CsvTable {
  statements: Statement[];
  columns: { name: string; type: 'NUMERIC' | 'TEXT' }[];
  rows: number;
}

/** The SQL that makes a table of a CSV file whose first row names the columns. An empty cell is NULL. */
export function tableFromCsv(name: string, csv: string, replace: boolean): CsvTable {
  const { data, errors } = Papa.parse<string[]>(csv, { skipEmptyLines: 'greedy' });
  const broken = errors.find(({ type }) => type === 'Quotes');
  if (broken) throw new Refusal(`Row ${(broken.row ?? 0) + 1} of the CSV has a stray or unclosed quote.`);
  const [header, ...rows] = data;
  if (!header) throw new Refusal('The CSV is empty. Its first row must name the columns.');
  const ragged = data.findIndex((row) => row.length !== header.length);
  if (ragged >= 0) {
    throw new Refusal(
      `Row ${ragged + 1} of the CSV has ${data[ragged]?.length} cells, but the first, which must name the columns, has ${header.length}.`,
    );
  }
  if (header.length > MOST_COLUMNS) throw new Refusal(`A table may have ${MOST_COLUMNS} columns at most.`);
  const unnamed = header.findIndex((cell) => !cell.trim());
  if (unnamed >= 0) throw new Refusal(`Column ${unnamed + 1} has no name in the first row of the CSV.`);

  const cellOf = (row: string[], index: number): string => row[index]?.trim() ?? '';
  const columns = header.map((title, index) => {
    const numeric = rows.every((row) => cellOf(row, index) === '' || isNumber(cellOf(row, index)));
    return { name: title.trim(), type: numeric ? 'NUMERIC' : 'TEXT' } as const;
  });
  const values = rows.map((row) =>
    columns.map(({ type }, index): SqlParam => {
      const cell = cellOf(row, index);
      return cell === '' ? null : type === 'NUMERIC' ? Number(cell) : cell;
    }),
  );
  const table = quote(name);
  const definition = columns.map((column) => `${quote(column.name)} ${column.type}`).join(', ');
  const insert = `INSERT INTO ${table} VALUES (${columns.map(() => '?').join()})`;
  const create = `${replace ? `DROP TABLE IF EXISTS ${table}; ` : ''}CREATE TABLE ${table} (${definition})`;
  const statements = [{ sql: create, params: [] }, ...values.map((params) => ({ sql: insert, params }))];
  return { statements, columns, rows: rows.length };
}
