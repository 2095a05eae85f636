import * as z from 'zod';
import { LIMITS } from '../limits.ts';
import { decode, isFields, tagOf, type Tag, type Value } from './value.ts';

type Path = (string | number)[];

/** Each problem costs memory, and a value may have a million. */
const MOST_PROBLEMS = 20;

const isDecodable = (value: Value): boolean => {
  try {
    decode(value);
    return true;
  } catch {
    return false;
  }
};

/** How JavaScript writes a date outside the years 0 to 9999. */
const isExtendedDate = (text: string): boolean => new Date(text).toJSON() === text;

/** What each tag holds, and how to say so when it holds something else. */
const TAG_CONTENT: Record<Tag, [schema: z.ZodType, hint: string]> = {
  $undefined: [z.literal(true), 'true'],
  $number: [z.enum(['NaN', 'Infinity', '-Infinity', '-0']), '"NaN", "Infinity", "-Infinity" or "-0"'],
  $bigint: [z.string().regex(/^-?\d+$/), 'digits in quotes, such as "12"'],
  $date: [
    z.union([z.iso.datetime({ offset: true }), z.iso.date(), z.string().refine(isExtendedDate), z.null()]),
    'an ISO date, such as "2024-02-29T12:00:00Z"',
  ],
  $map: [z.array(z.tuple([z.unknown(), z.unknown()])), 'a list of [key, value] pairs'],
  $set: [z.array(z.unknown()), 'a list'],
  $regexp: [
    z.string().refine((text) => /^\/.+\/\w*$/s.test(text) && isDecodable({ $regexp: text })),
    'a regular expression, such as "/a+/g"',
  ],
  $error: [z.strictObject({ name: z.string(), message: z.string() }), '{ name, message }'],
  $bytes: [z.array(z.int().min(0).max(255)), 'a list of numbers from 0 to 255'],
  $object: [z.record(z.string(), z.unknown()), 'an object'],
  $opaque: [z.never(), 'nothing: it stands for a result that no fixture can state'],
};

/** Checks tags and depth, and rewrites YAML's `.nan` and `.inf` and the other spellings of a tag. */
function normalise(
  value: unknown,
  path: Path,
  depth: number,
  report: (path: Path, message: string) => void,
): Value {
  if (typeof value === 'number') return Number.isFinite(value) ? value : { $number: String(value) };
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  const inner = (item: unknown, ...keys: Path): Value => {
    path.push(...keys);
    const normal = normalise(item, path, depth + 1, report);
    path.length -= keys.length;
    return normal;
  };
  const fields = (object: object, ...keys: Path): Value =>
    Object.fromEntries(Object.entries(object).map(([key, item]) => [key, inner(item, ...keys, key)]));

  if (depth >= LIMITS.valueDepth) {
    report([], `is nested more than ${LIMITS.valueDepth} levels deep`);
    return null;
  }
  if (Array.isArray(value)) return value.map((item, index) => inner(item, index));
  if (!isFields(value) || Object.prototype.toString.call(value) !== '[object Object]') {
    report([...path], 'is not a JSON value; write it with a tag such as $date, $map or $set');
    return null;
  }
  const tagged = tagOf(value);
  if (!tagged) return fields(value);
  const [tag, content] = tagged;
  const [schema, hint] = TAG_CONTENT[tag];
  if (!schema.safeParse(content).success) {
    report([...path, tag], `takes ${hint}`);
    return null;
  }
  if (tag === '$object') return { $object: fields(content as object, tag) };
  if (tag === '$date' && content !== null) return { $date: new Date(content as string).toISOString() };
  if (tag === '$bigint')
    return { $bigint: (content as string).replace(/^(-?)0+\B/, '$1').replace(/^-0$/, '0') };
  return { [tag]: inner(content, tag) };
}

export const valueSchema = z.unknown().transform((value, context): Value => {
  let problems = 0;
  return normalise(value, [], 0, (path, message) => {
    if (problems++ < MOST_PROBLEMS) context.addIssue({ code: 'custom', path, message });
  });
});
