import Papa from 'papaparse';
import { clip, plural } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import { columnType, readArguments, readCell, readFlag, readThrows } from './fixtures-cells.ts';
import type { Column, Headings } from './fixtures-columns.ts';
import type { Reading } from './fixtures-reading.ts';

interface Row {
  line: number;
  cells: string[];
  trouble?: string;
}

const DELIMITERS = ['\t', ',', ';', '|'];
const MOST_TITLE_ROWS = 20;
const TOTAL = /^\s*((grand )?totals?|sum):?\s*$/i;

const isBlank = (cell = ''): boolean => cell.trim() === '';

function rowsOf(text: string, delimiter: string, preview = 0): Row[] {
  const rows: Row[] = [];
  let line = 1;
  Papa.parse<string[]>(text, {
    delimiter,
    preview,
    newline: '\n',
    step({ data: cells, errors }) {
      if (!cells.every(isBlank)) rows.push({ line, cells, trouble: errors[0]?.message });
      line += cells.join('').split('\n').length;
    },
  });
  return rows;
}

/** The delimiter is the one that yields a header, which a title above it cannot mislead. */
function split(text: string, headings: Headings, reading: Reading): { header: Row; rows: Row[] } {
  for (const delimiter of DELIMITERS) {
    const at = rowsOf(text, delimiter, MOST_TITLE_ROWS).findIndex(({ cells }) => headings.isHeader(cells));
    if (at < 0) continue;
    const rows = rowsOf(text, delimiter);
    const header = rows[at] as Row;
    for (const { line, cells } of rows.slice(0, at))
      reading.notes.push(
        `Line ${line} is above the header and was skipped: ${clip(cells.join(' ').trim(), 60)}`,
      );
    return { header, rows: rows.slice(at + 1).filter(({ cells }) => String(cells) !== String(header.cells)) };
  }
  // Cells copied from a spreadsheet often come without their header.
  const rows = text.includes('\t') ? rowsOf(text, '\t') : [];
  const cells = headings.assumed(rows[0]?.cells.length ?? -1);
  if (!cells && /^\s*[[{]/m.test(text))
    throw new Refusal(
      'This is neither a table with a header row nor plain JSON. Remove any comment or code fence',
    );
  if (!cells)
    throw new Refusal(
      'There is no header row. Add one that names each argument and then expect, such as: text,expect',
    );
  reading.notes.push(`There is no header row, so the columns were taken to be ${cells.join(', ')}.`);
  return { header: { line: 1, cells }, rows };
}

/** Reads CSV or TSV. */
export function readTable(text: string, headings: Headings, reading: Reading): void {
  const { header, rows } = split(text, headings, reading);
  reading.checkCount(rows.length);
  const places = [...header.cells.keys()].filter((place) => !isBlank(header.cells[place]));
  const columns = headings.columns(places.map((place) => header.cells[place] ?? ''));
  const padded = header.cells.some((cell) => cell.startsWith(' '));
  const width =
    Math.max(...places.filter((_, index) => !/^(hidden|name|note|throws)$/.test(`${columns[index]?.role}`))) +
    1;

  const readers = columns.map((column, index) => {
    const cells = rows.map(({ cells, line }) => ({ cell: cells[places[index] ?? 0] ?? '', line }));
    return readerOf(column, cells, padded, reading.notes);
  });
  const last = rows.at(-1);
  if (last && rows.length > 2 && TOTAL.test(last.cells[0] ?? ''))
    reading.report(last.line, '', 'looks like a row of totals. Remove it, or move it up if it is a fixture');
  for (const { line, cells, trouble } of rows) {
    const stray = cells.find((cell, place) => !places.includes(place) && !isBlank(cell));
    if (trouble) reading.report(line, '', `${trouble}. A quote inside a quoted cell is written twice`);
    else if (stray !== undefined)
      reading.report(
        line,
        '',
        `"${clip(stray, 40)}" is under no heading. Name its column, or quote a cell that holds the delimiter`,
      );
    else if (cells.length < width)
      reading.report(
        line,
        '',
        `has ${plural(cells.length, 'cell')}, and the header has ${header.cells.length}`,
      );
    else reading.add(line, columns, (index) => readers[index]?.(cells[places[index] ?? 0] ?? ''), true);
  }
}

/** How to read a column's cells. A reader gives undefined for a cell that says nothing. */
function readerOf(
  column: Column,
  cells: { cell: string; line: number }[],
  padded: boolean,
  notes: string[],
): (cell: string) => unknown {
  const unlessBlank = (read: (cell: string) => unknown) => (cell: string) =>
    isBlank(cell) ? undefined : read(cell);
  switch (column.role) {
    case 'note':
      return () => undefined;
    case 'name':
      return unlessBlank((cell) => cell.trim());
    case 'hidden':
      return unlessBlank(readFlag);
    case 'throws':
      return readThrows;
    case 'args':
      return readArguments;
  }
  const type = columnType(column, cells, notes);
  return (cell) => {
    if (type !== 'text') {
      if (isBlank(cell) && column.required) throw new Refusal('is empty. Write undefined if that is meant');
      return isBlank(cell) ? undefined : readCell(cell, type);
    }
    if (padded && cell.startsWith(' '))
      throw new Refusal(
        'starts with a space, as the headings do, which may not be meant. Remove the padding',
      );
    return cell === '' && column.optional ? undefined : cell;
  };
}
