import type * as z from 'zod';
import { describeProblem, Refusal } from './errors.ts';
import type { Problem } from './problem.ts';

export type FieldPath = readonly PropertyKey[];

const MOST_PROBLEMS_SHOWN = 20;

function fieldName(path: FieldPath): string {
  return path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index > 0 ? '.' : ''}${String(key)}`))
    .join('');
}

export function refuseProblems(subject: string, problems: readonly Problem[]): Refusal {
  const shown = problems.slice(0, MOST_PROBLEMS_SHOWN);
  const lines = shown.map((problem) => `  ${describeProblem(problem)}`);
  if (problems.length > shown.length) lines.push(`  and ${problems.length - shown.length} more`);
  return new Refusal(`${subject} is not valid:\n${lines.join('\n')}`, 400, shown);
}

/** Parses `input`, or throws a Refusal that names each bad field, with its line where `lineOf` knows it. */
export function validate<Schema extends z.ZodType>(
  subject: string,
  schema: Schema,
  input: unknown,
  lineOf: (path: FieldPath) => number | undefined = () => undefined,
): z.output<Schema> {
  const result = schema.safeParse(input, {
    error: (issue) => (issue.input === undefined ? 'is required' : undefined),
  });
  if (result.success) return result.data;
  const problem = (path: FieldPath, message: string): Problem => ({
    field: fieldName(path),
    message,
    line: lineOf(path),
  });
  throw refuseProblems(
    subject,
    result.error.issues.flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => problem([...issue.path, key], 'is not a known field'))
        : [problem(issue.path, issue.message)],
    ),
  );
}
