import Papa from 'papaparse';
import { clip } from '#core/text/describe.ts';

export interface Cell {
  text: string;
  /** Whether it was written in quotes, which `text` no longer has. */
  quoted: boolean;
}

export interface Row {
  line: number;
  cells: Cell[];
  /** As the file has it. */
  written: string;
  trouble?: string;
}

export const EMPTY: Cell = { text: '', quoted: false };

export const isBlank = ({ text }: Cell): boolean => text.trim() === '';

export const textsOf = ({ cells }: Row): string[] => cells.map(({ text }) => text);

export const filledIn = ({ cells }: Row): number => cells.filter((cell) => !isBlank(cell)).length;

export const showRow = ({ line, written }: Row): string =>
  `line ${line} (${clip(written.replace(/[\t\n]/g, ' '), 60)})`;

/** The parser does not say which cells were quoted, so they are found again in the row as written. */
function cellsOf(texts: string[], written: string, delimiter: string): Cell[] {
  let at = 0;
  return texts.map((text) => {
    const quoted = written[at] === '"';
    at = written.indexOf(delimiter, at + text.length + (quoted ? text.split('"').length + 1 : 0)) + 1;
    return { text, quoted };
  });
}

/** The first `most` rows, without empty lines. */
export function rowsOf(text: string, delimiter: string, most: number): Row[] {
  const rows: Row[] = [];
  let [line, start] = [1, 0];
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    step({ data, errors: [error], meta: { cursor } }, parser) {
      const written = text.slice(start, cursor).replace(/\n$/, '');
      const trouble = error && `${error.message}. A quote inside a quoted cell is written twice`;
      if (written !== '') rows.push({ line, cells: cellsOf(data, written, delimiter), written, trouble });
      [line, start] = [line + written.split('\n').length, cursor];
      if (rows.length >= most) parser.abort();
    },
  });
  return rows;
}

/** Removes the one space after each delimiter, except inside quotes. */
export function withoutSpacing(text: string, delimiter: string): string {
  return text.replace(new RegExp(`(?:^|([${delimiter}]) ?)("[^"]*(?:""[^"]*)*")?`, 'gm'), '$1$2');
}

/** Whether the lines that a quoted cell joins would each be a whole row without it. */
export function mayBeSeveral({ written, cells }: Row, delimiter: string): boolean {
  const lines = written.split('\n');
  return lines.length > 1 && lines.every((line) => line.split(delimiter).length >= cells.length);
}

/** Cells copied from a spreadsheet are not CSV: a quote in one may be part of its text. */
export function pastingTrouble(row: Row, header: Row): string | undefined {
  if (header.cells.some(({ quoted }) => quoted)) return undefined;
  if (row.cells.length > 1 && mayBeSeveral(row, '\t'))
    return 'opens a quote that closes on a later line, so these lines may be one row or several. Save the sheet as CSV and use that';
  const needless = row.cells.find((cell) => cell.quoted && !isBlank(cell) && !/[\t\n",;]/.test(cell.text));
  const text = needless && clip(needless.text, 40);
  return (
    text &&
    `has "${text}" in quotes, which may be part of it. Remove them, or write """${text}""" to keep them`
  );
}
