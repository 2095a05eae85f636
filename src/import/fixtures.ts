import { problemsOf, Refusal } from '#core/errors.ts';
import { signatureOf, type DeclaredFunction } from '#core/scenario/function-signature.ts';
import type { Fixture } from '#core/scenario/scenario.ts';
import { refuseProblems } from '#core/validate.ts';
import { isFields } from '#core/value/value.ts';
import { checkEncoding, checkTokens, readYaml } from '#core/scenario/yaml-source.ts';
import { Headings } from './fixtures-columns.ts';
import { Reading } from './fixtures-reading.ts';
import { readTable } from './fixtures-table.ts';

/** An object, or a list of objects or of lists. */
const JSON_START = /^\s*(\[\s*([[{]|\]\s*$)|\{\s*")/;
/** A table without a header may start with a list, too. */
const TABLE_START = /^.*[\]}]\t+\S/;

const isPair = (record: unknown): record is [unknown[], unknown] =>
  Array.isArray(record) && record.length === 2 && Array.isArray(record[0]);

function recordsOf(text: string, subject: string, reading: Reading): { line: number; record: unknown }[] {
  const lines = [...text.split('\n').entries()].filter(([, line]) => line.trim() !== '');
  const [first = '', second = ''] = lines.slice(0, 2).map(([, line]) => line.trim());
  if (/[\]}]$/.test(first) && /^[[{]/.test(second)) {
    reading.checkCount(lines.length);
    checkTokens(text, subject);
    return lines.map(([index, line]) => ({
      line: index + 1,
      record: readYaml(line, subject, { firstLine: index + 1, json: true }).data,
    }));
  }
  const { data, lineOf } = readYaml(text, subject, { json: true });
  const path = isFields(data) && 'fixtures' in data ? ['fixtures'] : [];
  const alone = isPair(data) && !data.every(isPair);
  const list = isFields(data) ? (data.fixtures ?? [data]) : alone ? [data] : data;
  if (!Array.isArray(list)) throw new Refusal('Expected a list of fixtures');
  reading.checkCount(list.length);
  return list.map((record: unknown, index) => ({ line: lineOf([...path, index]), record }));
}

function readJson(text: string, subject: string, headings: Headings, reading: Reading): void {
  const records = recordsOf(text, subject, reading).map(({ line, record }) => ({
    line,
    record: isPair(record) ? { args: record[0], expect: record[1] } : record,
  }));
  // One order of columns for the file, so that the order of an object's keys cannot swap arguments.
  const keys = [...new Set(records.flatMap(({ record }) => (isFields(record) ? Object.keys(record) : [])))];
  const columns = keys.length > 0 ? headings.columns(keys) : [];
  for (const { line, record } of records) {
    if (!isFields(record))
      reading.report(
        line,
        '',
        'must be an object such as { "args": [1], "expect": 2 }, or a pair such as [[1], 2]',
      );
    else {
      const values = new Map(Object.entries(record));
      reading.add(line, columns, (index) => values.get(keys[index] ?? ''));
    }
  }
}

/** Like `parseFixtures`, but lets through fixtures whose expectation is still to be filled in. */
export function readFixtures(
  file: string,
  declared: DeclaredFunction,
  subject = 'The list of fixtures',
): Reading {
  checkEncoding(file, subject);
  const text = file.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const signature = signatureOf(declared);
  const reading = new Reading(signature);
  const headings = new Headings(declared, signature, (note) => reading.note(note));
  try {
    if (JSON_START.test(text) && !TABLE_START.test(text)) readJson(text, subject, headings, reading);
    else if (text.trim() !== '') readTable(text, headings, reading);
    if (reading.entries.length + reading.problems.length === 0)
      throw new Refusal('There are no fixtures in it');
  } catch (error) {
    throw refuseProblems(subject, problemsOf(error));
  }
  if (reading.problems.length > 0) throw refuseProblems(subject, reading.problems);
  return reading;
}

/**
 * Reads CSV, TSV, JSON or JSON Lines, or throws a Refusal with the line of each problem. `declared` may be a
 * whole scenario: it tells which columns are text. Show the user `notes` and `skipped`.
 */
export function parseFixtures(
  text: string,
  declared: DeclaredFunction = {},
  subject = 'The list of fixtures',
): Pick<Reading, 'notes' | 'skipped'> & { fixtures: Fixture[] } {
  const { entries, notes, skipped } = readFixtures(text, declared, subject);
  const problems = entries
    .filter(({ entry }) => entry.expect === undefined && entry.throws === undefined)
    .map(({ line }) => ({ field: '', message: 'needs a value for expect or for throws', line }));
  if (problems.length > 0) throw refuseProblems(subject, problems);
  return { fixtures: entries.map(({ entry }) => entry as Fixture), notes, skipped };
}
