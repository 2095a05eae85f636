import { clip } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import type { ValueType } from '#core/scenario/function-signature.ts';
import { parseLiteral, parseLiterals } from '#core/value/literal.ts';
import type { Value } from '#core/value/value.ts';
import type { Column } from './fixtures-columns.ts';
import type { Reading } from './fixtures-reading.ts';

const YES = /^(true|yes|y|x|1)$/i;
const NO = /^(false|no|n|0)$/i;
const ABSENT = /^(null|undefined)$/;
const NUMBER = /^-?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|Infinity)$|^NaN$/i;
/** Digits as a spreadsheet may dress them: 007, 1e3, 1,5, $12, 50%, (3). */
const LIKE_A_NUMBER = /^[-+−(]?\p{Sc}?\s?[.,]?\d[\d\s.,']*(e[-+]?\d+)?\s?[%)\p{Sc}]?$/iu;

const quoted = (cell: string): string => JSON.stringify(clip(cell, 40));

export function readFlag(cell: string): boolean {
  if (YES.test(cell.trim())) return true;
  if (NO.test(cell.trim())) return false;
  throw new Refusal(`${quoted(cell)} is neither true nor false`);
}

/** True, text from the error's message, or nothing. A number is text, since it may be an error's code. */
export function readThrows(cell: string): true | string | undefined {
  if (/^(true|yes|x)$/i.test(cell.trim())) return true;
  return /^(false|no|)$/i.test(cell.trim()) ? undefined : cell.trim();
}

/** A list in brackets, as in a scenario file, or the arguments with commas between them. */
export function readArguments(cell: string): Value[] {
  const values = parseLiterals(cell);
  return values.length === 1 && Array.isArray(values[0]) ? values[0] : values;
}

/** A cell of a text column. `literal` says that quotes mark it as text. */
export function readText(cell: string, column: Column, literal: boolean): Value | undefined {
  const { heading, stated, nullable, optional } = column;
  if (cell === '' && optional && !literal) return undefined;
  if (stated || literal || nullable === false) return cell;
  if (nullable && cell === '') return undefined;
  if (nullable && ABSENT.test(cell)) return parseLiteral(cell);
  if (!/^(null|undefined)$/i.test(cell)) return cell;
  throw new Refusal(
    `${quoted(cell)} may be text or no value. Head the column ${heading}:text, or declare the type with null in the reference and write null`,
  );
}

export function readCell(cell: string, type: ValueType): Value {
  if (type === 'text') return cell;
  const text = cell.trim();
  if (type === 'value' || ABSENT.test(text))
    return parseLiteral(text.replace(/^(true|false)$/i, (word) => word.toLowerCase()));
  switch (type) {
    case 'boolean':
      return readFlag(text);
    case 'number':
      if (NUMBER.test(text)) return parseLiteral(text);
      throw new Refusal(
        `${quoted(cell)} is not a plain number. Write it as 1234.5, with no unit or grouping`,
      );
    case 'bigint':
      if (/^-?\d+n?$/.test(text)) return parseLiteral(text.replace(/n?$/, 'n'));
      throw new Refusal(`${quoted(cell)} is not a whole number in plain digits`);
    case 'date':
      if (/^\d{4}-/.test(text)) return parseLiteral(`new Date(${JSON.stringify(text)})`);
      if (/^(new |\{)/.test(text)) return parseLiteral(text);
      throw new Refusal(`${quoted(cell)} is not an ISO date. Write it as 2024-02-29 or 2024-02-29T12:00:00Z`);
  }
}

function literalIn(cell: string): Value | undefined {
  try {
    return readCell(cell, 'value');
  } catch {
    return undefined;
  }
}

/** `unsure` is a cell that would lose something as a number, and may not be meant as text. */
function lookOf(cell: string): 'text' | 'value' | 'unsure' {
  const text = cell.trim();
  if (LIKE_A_NUMBER.test(text)) return String(Number(text)) === text ? 'value' : 'unsure';
  return text.startsWith('/') || literalIn(text) === undefined ? 'text' : 'value';
}

/** Settles one type for a whole column, so that no cell is read unlike its neighbours. */
export function columnType(
  { heading, type, stated }: Column,
  cells: { cell: string; line: number }[],
  reading: Reading,
): ValueType {
  const filled = cells.filter(({ cell }) => cell.trim() !== '');
  const refusal = (message: string, line?: number): Refusal =>
    new Refusal(message, 400, [{ field: heading, message, line }]);
  const inQuotes = ({ cell }: { cell: string }): boolean => /^".*"$/s.test(cell);
  if (type === 'text' && !stated && filled.length > 0 && filled.every(inQuotes))
    throw refusal(
      `Every cell is in quotes. Head the column ${heading}:text to keep them, or ${heading}:value to remove them`,
      filled[0]?.line,
    );
  if (type) return type;

  const looks = filled.map(({ cell }) => lookOf(cell));
  const odd =
    filled[looks.includes('unsure') ? looks.indexOf('unsure') : looks.findIndex((look) => look !== looks[0])];
  if (odd)
    throw refusal(
      `${quoted(odd.cell)} leaves open whether this column is text. Head it ${heading}:text, ${heading}:number or ${heading}:value, or declare the type in the reference`,
      odd.line,
    );
  const guess = looks[0] ?? 'text';
  if (guess === 'value' && filled.length > 0)
    reading.note(`${heading} was read as numbers or other values. Head it ${heading}:text if it is text.`);
  return guess === 'value' ? guess : 'text';
}
