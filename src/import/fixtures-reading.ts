import { Refusal } from '#core/errors.ts';
import type { Problem } from '#core/problem.ts';
import { LIMITS } from '#core/limits.ts';
import type { FunctionSignature } from '#core/scenario/function-signature.ts';
import { fixtureFields } from '#core/scenario/scenario.ts';
import type { Value } from '#core/value/value.ts';
import * as z from 'zod';
import type { Column } from './fixtures-columns.ts';
import type { Imported } from './imported.ts';

const entrySchema = z
  .object(fixtureFields.shape)
  .refine(({ expect, throws }) => expect === undefined || throws === undefined, {
    error: 'has both expect and throws. Keep one',
  });

/** A fixture that may still lack its expectation. */
export type FixtureEntry = z.output<typeof entrySchema>;

/** Gathers a file's fixtures, and all that is wrong with it. */
export class Reading {
  readonly entries: { line: number; entry: FixtureEntry }[] = [];
  readonly problems: Problem[] = [];
  /** What was assumed. */
  readonly notes: string[] = [];
  /** Rows that gave no fixture. */
  readonly skipped: Imported['skipped'] = [];
  /** Null when the function is unknown, or may take any number. */
  readonly #mostArguments: number | null;

  constructor(signature: FunctionSignature | null) {
    const parameters = signature?.parameters ?? [];
    this.#mostArguments = parameters.length === 0 || parameters.at(-1)?.rest ? null : parameters.length;
  }

  note(text: string): void {
    if (!this.notes.includes(text)) this.notes.push(text);
  }

  skip(row: string, reason: string): void {
    this.skipped.push({ task: row, reason });
  }

  report(line: number, field: string, message: string): void {
    this.problems.push({ field, message, line });
  }

  checkCount(count: number): void {
    if (count > LIMITS.fixtures)
      throw new Refusal(`There are ${count} fixtures, and a scenario holds ${LIMITS.fixtures} at most`);
  }

  /** In a table, an empty `expect` beside `throws` is no expectation of empty text. */
  add(line: number, columns: Column[], valueAt: (index: number) => unknown, inTable = false): void {
    const args: unknown[] = [];
    const fields: Record<string, unknown> = { args };
    for (const [index, { heading, role, required, optional }] of columns.entries()) {
      if (role === 'note') this.note(`The column ${heading} was skipped.`);
      try {
        const value = valueAt(index);
        if (value === undefined && required)
          throw new Refusal('is empty. Write null or undefined if that is meant, or "" for empty text');
        if (value === undefined && typeof role === 'number' && !optional)
          this.note(`Where ${heading} is empty, the call leaves that argument out.`);
        if (value === undefined) continue;
        if (typeof role === 'number') args[role] = value;
        else fields[role] = value;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return this.report(line, heading, error.message);
      }
    }
    // An argument left out before one that is given.
    for (const position of args.keys())
      if (!(position in args)) args[position] = { $undefined: true } satisfies Value;
    if (inTable && fields.throws && fields.expect === '') delete fields.expect;

    const { data, error } = entrySchema.safeParse(fields);
    const most = this.#mostArguments;
    if (data && most !== null && data.args.length > most) {
      const message = `has ${data.args.length} arguments, and the function takes ${most}. A list that is one argument goes inside the list of arguments: [[1, 2]]`;
      this.report(line, '', message);
    } else if (data) this.entries.push({ line, entry: data });
    for (const { path, message } of error?.issues ?? []) this.report(line, path.join('.'), message);
  }
}
