import { messageOf, Refusal } from '#core/errors.ts';
import { parseLiteral, parseLiterals, showLiteral } from '#core/value/literal.ts';
import type { Expectation, Outcome } from '#core/value/outcome.ts';
import { valueSchema } from '#core/value/schema.ts';
import type { Value } from '#core/value/value.ts';
import type { FixtureEntry } from '#import/fixtures-reading.ts';

/** A fixture as typed, so that half-written cells survive. */
export interface Row {
  id: number;
  name: string;
  args: string;
  expected: string;
  hidden?: boolean;
}

export interface ReadRow {
  args?: Value[];
  expectation?: Expectation;
  errors: { args?: string; expected?: string };
}

let lastId = 0;

export function newRow(cells: Partial<Row> = {}): Row {
  return { name: '', args: '', expected: '', ...cells, id: ++lastId };
}

function expectedText({ expect, throws }: Pick<FixtureEntry, 'expect' | 'throws'>): string {
  if (throws !== undefined) return throws === true ? 'throws' : `throws ${JSON.stringify(throws)}`;
  return expect === undefined ? '' : showLiteral(expect);
}

export function rowOf(entry: FixtureEntry): Row {
  const { name = '', args, hidden } = entry;
  return newRow({ name, hidden, args: args.map(showLiteral).join(', '), expected: expectedText(entry) });
}

/** The cell that would expect this outcome, if a fixture can state it. */
export function cellFor(outcome: Outcome | undefined): string | null {
  if (outcome?.status === 'threw') return 'throws';
  if (outcome?.status !== 'returned' || !valueSchema.safeParse(outcome.value).success) return null;
  return showLiteral(outcome.value);
}

export const isBlank = ({ name, args, expected }: Row): boolean => (name + args + expected).trim() === '';

export const cellsKey = ({ args, expected }: Row): string => `${args}\0${expected}`;

function readExpected(cell: string): Expectation {
  const message = /^\s*throws\b(.*)$/s.exec(cell)?.[1]?.trim();
  if (message === undefined) return { expect: parseLiteral(cell) };
  const throws = message === '' || parseLiteral(message);
  if (throws === true || (typeof throws === 'string' && throws !== '')) return { throws };
  throw new Refusal('After throws comes nothing, or part of the message in quotes');
}

const MOST_REMEMBERED = 10_000;
/** Every keystroke reads every row, and all but one are unchanged. */
const remembered = new Map<string, ReadRow>();

export function readRow(row: Row): ReadRow {
  const key = cellsKey(row);
  const known = remembered.get(key);
  if (known) return known;
  const read: ReadRow = { errors: {} };
  try {
    read.args = parseLiterals(row.args);
  } catch (error) {
    read.errors.args = messageOf(error);
  }
  try {
    if (row.expected.trim() !== '') read.expectation = readExpected(row.expected);
  } catch (error) {
    read.errors.expected = messageOf(error);
  }
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(key, read);
  return read;
}

export function isUnreadable(row: Row): boolean {
  return Object.keys(readRow(row).errors).length > 0;
}

export function entryOf(row: Row): FixtureEntry {
  const { args = [], expectation } = readRow(row);
  return { name: row.name.trim() || undefined, args, ...expectation, hidden: row.hidden };
}
