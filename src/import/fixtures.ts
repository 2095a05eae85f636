import { problemsOf, Refusal } from '#core/errors.ts';
import type { Tool } from '#core/scenario/function-signature.ts';
import type { Fixture } from '#core/scenario/scenario.ts';
import { refuseProblems } from '#core/validate.ts';
import { isFields } from '#core/value/value.ts';
import { checkEncoding, readYaml } from '#core/scenario/yaml-source.ts';
import { Headings } from './fixtures-columns.ts';
import { Reading } from './fixtures-reading.ts';
import { readTable } from './fixtures-table.ts';

/** A list of objects, or an object. A table whose first cell is a list does not match. */
const JSON_START = /^\s*(\[\s*(\{|\]\s*$)|\{\s*")/;
const JSON_LINES_START = /^\s*\{.*\}[ \t]*\n\s*\{/;

function recordsOf(text: string, subject: string, reading: Reading): { line: number; record: unknown }[] {
  if (JSON_LINES_START.test(text)) {
    const lines = [...text.split('\n').entries()].filter(([, line]) => line.trim() !== '');
    reading.checkCount(lines.length);
    return lines.map(([index, line]) => ({
      line: index + 1,
      record: readYaml(line, subject, index + 1).data,
    }));
  }
  const { data, lineOf } = readYaml(text, subject);
  const path = isFields(data) && 'fixtures' in data ? ['fixtures'] : [];
  const list = isFields(data) ? (data.fixtures ?? [data]) : data;
  if (!Array.isArray(list)) throw new Refusal('Expected a list of fixtures');
  reading.checkCount(list.length);
  return list.map((record: unknown, index) => ({ line: lineOf([...path, index]), record }));
}

function readJson(text: string, subject: string, headings: Headings, reading: Reading): void {
  const records = recordsOf(text, subject, reading);
  // One order of columns for the file, so that the order of an object's keys cannot swap arguments.
  const keys = [...new Set(records.flatMap(({ record }) => (isFields(record) ? Object.keys(record) : [])))];
  const columns = keys.length > 0 ? headings.columns(keys) : [];
  for (const { line, record } of records) {
    if (!isFields(record))
      reading.report(line, '', 'must be an object, such as { "args": [1], "expect": 2 }');
    else {
      const values = new Map(Object.entries(record));
      reading.add(line, columns, (index) => values.get(keys[index] ?? ''));
    }
  }
}

/** Like `parseFixtures`, but lets through fixtures whose expectation is still to be filled in. */
export function readFixtures(file: string, tool: Tool, subject = 'The list of fixtures'): Reading {
  checkEncoding(file, subject);
  const text = file.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const reading = new Reading();
  const headings = new Headings(tool, reading.notes);
  try {
    if (JSON_START.test(text) && !/^.*[\]}]\t+\S/.test(text)) readJson(text, subject, headings, reading);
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
 * Reads CSV, TSV, JSON or JSON Lines, or throws a Refusal with the line of each problem. `tool` may be a
 * whole scenario: it tells which columns are text. Show the user the `notes`, which say what was skipped or assumed.
 */
export function parseFixtures(
  text: string,
  tool: Tool = {},
  subject = 'The list of fixtures',
): { fixtures: Fixture[]; notes: string[] } {
  const { entries, notes } = readFixtures(text, tool, subject);
  const problems = entries
    .filter(({ entry }) => entry.expect === undefined && entry.throws === undefined)
    .map(({ line }) => ({ field: '', message: 'needs a value for expect or for throws', line }));
  if (problems.length > 0) throw refuseProblems(subject, problems);
  return { fixtures: entries.map(({ entry }) => entry as Fixture), notes };
}
