import Papa from 'papaparse';
import * as z from 'zod';
import { clip } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import type { SqlParam, Statement } from './sql-protocol.ts';

const MOST_COLUMNS = 100;

const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** "007" and a 20-digit id would change as numbers, so they stay text. */
function isNumber(cell: string): boolean {
  return /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]\d\d?)?$/i.test(cell) && cell.replace(/e.*|\D/gi, '').length <= 15;
}

export const tableSchema = z.object({
  columns: z.array(z.object({ name: z.string(), type: z.enum(['NUMERIC', 'REAL', 'TEXT']) })),
  rows: z.int(),
  notes: z.array(z.string()).describe('Why a column that holds numbers became text'),
});
type CsvTable = z.infer<typeof tableSchema> & { statements: Statement[] };

/** The SQL that makes a table of a CSV file whose first row names the columns. An empty cell is NULL. */
export function tableFromCsv(name: string, csv: string, replace: boolean): CsvTable {
  const { data, errors } = Papa.parse<string[]>(csv.replace(/\r\n?/g, '\n'), { skipEmptyLines: 'greedy' });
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
  // Some programs end every line with the separator.
  while (data.every((row) => row.at(-1)?.trim() === '')) for (const row of data) row.pop();
  if (header.length > MOST_COLUMNS) throw new Refusal(`A table may have ${MOST_COLUMNS} columns at most.`);
  const unnamed = header.findIndex((cell) => !cell.trim());
  if (unnamed >= 0) throw new Refusal(`Column ${unnamed + 1} has no name in the first row of the CSV.`);

  const cellOf = (row: string[], index: number): string => row[index]?.trim() ?? '';
  const notes: string[] = [];
  const columns = header.map((title, index) => {
    const cells = rows.map((row) => cellOf(row, index));
    const odd = cells.findIndex((cell) => cell !== '' && !isNumber(cell));
    if (odd >= 0 && cells.some((cell) => /^[^\p{L}\p{N}]*\p{N}[\p{N}.,\s]*[%)-]?$/u.test(cell))) {
      const cell = JSON.stringify(clip(cells[odd] as string, 40));
      notes.push(
        `${title.trim()} is text, since ${cell} in row ${odd + 2} is not a plain number such as 1234.5.`,
      );
    }
    // A NUMERIC column would make 1.23456789012345E+18 an integer, with digits that the file does not have.
    const isHuge = cells.some((cell) => Math.abs(Number(cell)) > Number.MAX_SAFE_INTEGER);
    return { name: title.trim(), type: odd >= 0 ? 'TEXT' : isHuge ? 'REAL' : 'NUMERIC' } as const;
  });
  const values = rows.map((row) =>
    columns.map(({ type }, index): SqlParam => {
      const cell = cellOf(row, index);
      return cell === '' ? null : type === 'TEXT' ? cell : Number(cell);
    }),
  );
  const table = quote(name);
  const definition = columns.map((column) => `${quote(column.name)} ${column.type}`).join(', ');
  const insert = `INSERT INTO ${table} VALUES (${columns.map(() => '?').join()})`;
  const create = `${replace ? `DROP TABLE IF EXISTS ${table}; ` : ''}CREATE TABLE ${table} (${definition})`;
  const statements = [{ sql: create, params: [] }, ...values.map((params) => ({ sql: insert, params }))];
  return { statements, columns, rows: rows.length, notes };
}
