import * as z from 'zod';
import { clip } from '#core/text/describe.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { validate } from '#core/validate.ts';
import { isFields, isNestedWithin } from '#core/value/value.ts';
import { notationsIn } from './exercism-notation.ts';
import type { Imported } from './imported.ts';

const comments = z.array(z.string()).default([]);
const fileSchema = z.object({ exercise: z.string().min(1), comments, cases: z.array(z.unknown()) });
const caseSchema = z.object({
  uuid: z.string().optional(),
  reimplements: z.string().optional(),
  description: z.string().default(''),
  property: z.string().trim().min(1),
  // A record would drop a `__proto__` key.
  input: z.custom<Record<string, unknown>>(isFields, { error: 'must be an object' }),
  expected: z.unknown().refine((value) => value !== undefined, { error: 'is required' }),
});
export type ExercismCase = z.output<typeof caseSchema>;

export interface Exercise {
  name: string;
  comments: string[];
  cases: ExercismCase[];
  skipped: Imported['skipped'];
}

/** A whole number that a double would round becomes a BigInt. */
function exactly(_key: string, value: unknown, { source = '' }: { source?: string } = {}): unknown {
  return typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(source)
    ? BigInt(source)
    : value;
}

function leavesOf(nodes: unknown[], groups: string[]): { label: string; node: unknown }[] {
  return nodes.flatMap((node, index) => {
    const { description, cases } = isFields(node) ? node : { description: null, cases: null };
    const path = [...groups, typeof description === 'string' ? description : `case ${index + 1}`];
    return Array.isArray(cases) ? leavesOf(cases, path) : [{ label: path.join(': '), node }];
  });
}

/** Flattens a canonical-data.json. Every case in it ends up in `cases` or in `skipped`. */
export function readExercise(text: string, subject: string): Exercise {
  let data: unknown;
  try {
    data = JSON.parse(text.replace(/^\ufeff/, ''), exactly);
  } catch (error) {
    throw new Refusal(`${subject} is not JSON: ${messageOf(error)}`);
  }
  if (!isNestedWithin(data, 3 * LIMITS.valueDepth))
    throw new Refusal(`${subject} is nested more than ${LIMITS.valueDepth} levels deep.`);
  const file = validate(subject, fileSchema, data);
  const skipped: Exercise['skipped'] = [];
  const all = leavesOf(file.cases, []).flatMap(({ label, node }) => {
    try {
      return [{ ...validate('The case', caseSchema, node), description: label }];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      skipped.push({ task: label, reason: error.message });
      return [];
    }
  });
  const successors = new Map(all.map((later) => [later.reimplements, later]));
  const current = all.filter(({ uuid, description }) => {
    const successor = uuid && successors.get(uuid);
    if (successor)
      skipped.push({ task: description, reason: `A later case supersedes it: "${successor.description}".` });
    return !successor;
  });
  const notations = notationsIn(current, file.exercise);
  for (const [{ description }, text] of notations) {
    const reason = `${JSON.stringify(clip(text, 100))} describes a value for a person to write out, and is not the value itself.`;
    skipped.push({ task: description, reason });
  }
  const cases = current.filter((one) => !notations.has(one));
  return { name: file.exercise, comments: file.comments, cases, skipped };
}
