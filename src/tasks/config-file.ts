import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type ParseError,
} from 'jsonc-parser';
import type * as z from 'zod';
import { refuseProblems, validate } from '#core/validate.ts';

/** Reads JSON with comments. Throws a Refusal that names the field and line of each problem. */
export function parseJsonc<Schema extends z.ZodType>(
  text: string,
  subject: string,
  schema: Schema,
): z.output<Schema> {
  const lineAt = (offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  const refuse = (message: string, offset = 0, field = ''): Error =>
    refuseProblems(subject, [{ field, message, line: lineAt(offset) }]);
  const errors: ParseError[] = [];
  let tree;
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true });
  } catch {
    throw refuse('is nested too deeply');
  }
  const [error] = errors;
  if (error) throw refuse(`is not JSON (${printParseErrorCode(error.error)})`, error.offset);
  if (tree?.type !== 'object') throw refuse('must be a JSON object');

  const seen = new Set<string>();
  for (const { children, offset } of tree.children ?? []) {
    const name = children?.[0]?.value as string;
    if (seen.has(name)) throw refuse('is given twice', offset, name);
    seen.add(name);
  }
  return validate(subject, schema, getNodeValue(tree), (path) => {
    const node = findNodeAtLocation(tree, path as (string | number)[]);
    return node && lineAt(node.offset);
  });
}
