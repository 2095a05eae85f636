import { clip, plural } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { columnType, readArguments, readCell, readFlag, readText, readThrows } from './fixtures-cells.ts';
import { holdsValues, type Column, type Headings } from './fixtures-columns.ts';
import { tableOf, type Table } from './fixtures-header.ts';
import type { Reading } from './fixtures-reading.ts';
import {
  EMPTY,
  filledIn,
  isBlank,
  mayBeSeveral,
  pastingTrouble,
  showRow,
  type Cell,
  type Row,
} from './fixtures-rows.ts';

/** A column, with its place among a row's cells and its settled type. */
type Placed = Column & { place: number };

/** Each may start a cell, or a value inside one. */
const MOST_DELIMITERS = LIMITS.fileValues;
const TOTAL = /^((grand )?totals?|sum):?$/i;
/** 1.200 is twelve hundred where the decimal mark is a comma. */
const GROUPED = /^-?[1-9]\d{0,2}\.\d{3}$/;
const DECIMAL = /^-?\d*\.\d+$/;

const cellIn = ({ cells }: Row, { place }: Placed): Cell => cells[place] ?? EMPTY;

/** Reads CSV or TSV. */
export function readTable(text: string, headings: Headings, reading: Reading): void {
  if (text.split(/[\t,;|]/, MOST_DELIMITERS + 1).length > MOST_DELIMITERS)
    throw new Refusal(
      `There are more than ${plural(MOST_DELIMITERS, 'comma')}, tabs and other delimiters in it`,
    );
  const table = tableOf(text, headings, reading);
  const { header, delimiter } = table;
  const filled = table.rows.filter((row) => filledIn(row) > 0 && row.written !== header.written);
  reading.checkCount(filled.length);

  const places = [...header.cells.keys()].filter((place) => !isBlank(header.cells[place] ?? EMPTY));
  const columns = headings
    .columns(places.map((place) => header.cells[place]?.text ?? ''))
    .map((column, index) => {
      const place = places[index] ?? 0;
      const cells = filled.map(({ cells, line }) => ({ cell: cells[place]?.text ?? '', line }));
      return { ...column, place, type: holdsValues(column) ? columnType(column, cells, reading) : null };
    });
  const readers = readersOf(columns, { ...table, rows: filled });

  const last = filled.at(-1);
  if (last && filled.length > 2 && TOTAL.test(last.cells[0]?.text.trim() ?? ''))
    reading.report(last.line, '', 'looks like a row of totals. Remove it, or move it up if it is a fixture');
  const fixtures = new Set(filled);
  for (const row of table.rows) {
    if (filledIn(row) > 0 && !fixtures.has(row)) reading.skip(showRow(row), 'It repeats the header.');
    else if (fixtures.has(row) || isBlankFixture(row, columns, reading)) {
      const trouble = troubleWith(row, table, columns);
      if (trouble) reading.report(row.line, '', trouble);
      else reading.add(row.line, columns, (index) => readers[index]?.(row), true);
      if (!trouble && row.cells.length > 1 && mayBeSeveral(row, delimiter))
        reading.note(
          `Line ${row.line} opens a quote that closes on a later line, so these lines are one row.`,
        );
    }
  }
}

/** A row with nothing to see may be a call with empty text. Where it might be, and is not taken as one, it is listed. */
function isBlankFixture(row: Row, columns: Placed[], reading: Reading): boolean {
  const needed = columns.filter((column) => holdsValues(column) && !column.optional);
  const inputs = needed.filter(({ role }) => role !== 'expect');
  if (inputs.length === 0 || inputs.some(({ type }) => type !== 'text')) return false;
  if (needed.some(({ place }) => place >= row.cells.length)) return false;
  const typed = inputs.map((column) => cellIn(row, column)).some(({ text, quoted }) => quoted || text !== '');
  const allText = needed.every(({ type }) => type === 'text');
  if (typed && allText) return true;
  const advice = allText ? 'For empty text, write "" in its cells.' : 'It has no expected value.';
  reading.skip(showRow(row), `It is blank. ${advice}`);
  return false;
}

function troubleWith(row: Row, { header, delimiter }: Table, columns: Placed[]): string | undefined {
  const trouble =
    row.trouble ?? (delimiter === '\t' && header.cells.length > 1 ? pastingTrouble(row, header) : undefined);
  if (trouble) return trouble;
  if (row.written.trim() === '```' && header.cells.length > 1) return 'is a Markdown fence. Remove it';
  const stray = row.cells.find((cell, place) => !isBlank(cell) && isBlank(header.cells[place] ?? EMPTY));
  if (stray)
    return `"${clip(stray.text, 40)}" is under no heading. Name its column, or quote a cell that holds the delimiter`;
  const needed = columns.filter((column) => holdsValues(column) || column.role === 'args');
  if (needed.some(({ place }) => place >= row.cells.length))
    return `has ${plural(row.cells.length, 'cell')}, and the header has ${header.cells.length}`;
}

/** How to read each column's cell in a row. A reader gives undefined for a cell that says nothing. */
function readersOf(columns: Placed[], { header, rows, delimiter, spaced }: Table): ((row: Row) => unknown)[] {
  const numbers = columns
    .filter(({ type }) => type === 'number' || type === 'value')
    .flatMap((column) => rows.map((row) => cellIn(row, column).text.trim()));
  // Where commas part the cells, or another number shows it, the point is the decimal mark.
  const pointIsDecimal =
    delimiter === ',' || numbers.some((cell) => DECIMAL.test(cell) && !GROUPED.test(cell));
  const quotesAll = header.cells.some(({ quoted }) => quoted);
  const startsWithSpace = ({ text, quoted }: Cell): boolean => !quoted && text.startsWith(' ');
  const rowsSpaced = rows.every(({ cells }) => cells.length > 1 && cells.slice(1).every(startsWithSpace));

  return columns.map((column) => (row) => {
    const { role, type, stated, heading, place } = column;
    const cell = cellIn(row, column);
    const { text } = cell;
    if (role === 'args') return readArguments(text);
    if (role === 'throws') return readThrows(text);
    if (type === 'text') {
      const padded =
        (place > 0 && (spaced || (rowsSpaced && !stated)) && startsWithSpace(cell)) ||
        (!cell.quoted && text.endsWith(' ') && cellIn(header, column).text.endsWith(' '));
      if (padded)
        throw new Refusal('has spaces that may be only padding. Remove them, or put the cell in quotes');
      return readText(text, column, cell.quoted && !quotesAll);
    }
    if (role === 'note' || isBlank(cell)) return undefined;
    if (role === 'name') return text.trim();
    if (type === null) return readFlag(text);
    if (!pointIsDecimal && !stated && GROUPED.test(text.trim()))
      throw new Refusal(
        `"${text.trim()}" may have a decimal point or a thousands mark. Remove the mark, or head the column ${heading}:number if it is a decimal point`,
      );
    return readCell(text, type);
  });
}
