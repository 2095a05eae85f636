import Papa from 'papaparse';

export type CsvCell = string | number | boolean | null | undefined;

/** Spreadsheets also read a formula after white space, and in the full-width forms of these signs. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** Rows as CSV, each with its line ending, so that pieces can be joined. Text is never a formula. */
export function csvRows(rows: CsvCell[][]): string {
  if (rows.length === 0) return '';
  // Some spreadsheets start a new cell at a semicolon or a tab that is not quoted.
  const quotes = (cell: CsvCell): boolean => typeof cell === 'string' && /[;\t]/.test(cell);
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA, quotes, newline: '\r\n' })}\r\n`;
}
