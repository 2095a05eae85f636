import { clip } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import type { Headings } from './fixtures-columns.ts';
import type { Reading } from './fixtures-reading.ts';
import { filledIn, rowsOf, showRow, textsOf, withoutSpacing, type Row } from './fixtures-rows.ts';

export interface Table {
  delimiter: string;
  header: Row;
  rows: Row[];
  /** Whether a space follows each delimiter. It is not part of the cells. */
  spaced: boolean;
}

const DELIMITERS = ['\t', ',', ';', '|'];
const MOST_TITLE_ROWS = 40;
/** Leaves room for the blank rows that a spreadsheet saves. */
const MOST_ROWS = 50 * LIMITS.fixtures;

function allRows(text: string, delimiter: string): Row[] {
  const rows = rowsOf(text, delimiter, MOST_ROWS + 1);
  if (rows.length > MOST_ROWS)
    throw new Refusal(`There are over ${MOST_ROWS} rows, and a scenario holds ${LIMITS.fixtures} at most`);
  return rows;
}

/** The delimiter is the one that yields a header, which a title above it cannot mislead. */
function findHeader(text: string, headings: Headings): { delimiter: string; at: number } | undefined {
  const candidates = DELIMITERS.flatMap((delimiter) =>
    rowsOf(text, delimiter, MOST_TITLE_ROWS).map((row, at, rows) => ({
      delimiter,
      at,
      row,
      look: headings.lookOf(textsOf(row)),
      // Below a row that is as wide, everyday words are a fixture's values.
      first: rows.slice(0, at).every((above) => filledIn(above) < filledIn(row)),
    })),
  );
  const sure = candidates.find(({ look, first }) => look === 'header' || (look === 'likely' && first));
  if (sure) return sure;
  const possible = candidates.find(
    ({ look, first, row }) => look === 'possible' && first && (filledIn(row) > 1 || !text.includes('\t')),
  );
  if (possible?.delimiter === '\t' && text.includes('\t') && headings.mayBeFixture(textsOf(possible.row)))
    throw new Refusal(
      `It is unclear whether ${showRow(possible.row)} is the header or a fixture. Start with a header that names each argument and then expect`,
    );
  return possible;
}

/** Cells copied from a spreadsheet often come without their header. */
function withoutHeader(text: string, headings: Headings, reading: Reading): Table {
  const rows = text.includes('\t') ? allRows(text, '\t') : [];
  const names = headings.assumed(rows.find(filledIn)?.cells.length ?? -1);
  if (!names && /^[ \t]*[[{]/m.test(text))
    throw new Refusal(
      'This is neither a table with a header row nor plain JSON. Add a header. Remove any comment or code fence',
    );
  if (!names)
    throw new Refusal(
      'There is no header row. Add one that names each argument and then expect, such as: text,expect',
    );
  reading.note(`There is no header row, so the columns were taken to be ${names.join(', ')}.`);
  const header = { line: 1, written: '', cells: names.map((name) => ({ text: name, quoted: false })) };
  return { delimiter: '\t', header, rows, spaced: false };
}

/** Splits CSV or TSV into its header and the rows below. */
export function tableOf(text: string, headings: Headings, reading: Reading): Table {
  const found = findHeader(text, headings);
  if (!found) return withoutHeader(text, headings, reading);
  const { delimiter, at } = found;
  const [, ...later] = textsOf(rowsOf(text, delimiter, at + 1)[at] as Row).filter(Boolean);
  const spaced = later.length > 0 && later.every((heading) => heading.startsWith(' '));
  const rows = allRows(spaced ? withoutSpacing(text, delimiter) : text, delimiter);
  const header = rows[at] as Row;
  for (const row of rows.slice(0, at).filter(filledIn)) {
    const title = clip(textsOf(row).join(' ').trim(), 60);
    if (filledIn(row) < filledIn(header))
      reading.note(`Line ${row.line} is above the header and was skipped: ${title}`);
    else reading.skip(showRow(row), 'It is above the header.');
  }
  return { delimiter, header, rows: rows.slice(at + 1), spaced };
}
