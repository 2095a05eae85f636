import { parseExpression } from '@babel/parser';
import type { Node, ObjectExpression } from '@babel/types';
import { clip, plural, showValue } from '../text/describe.ts';
import { LIMITS } from '../limits.ts';
import { messageOf, Refusal } from '../errors.ts';
import { takeBulk } from './bulk.ts';
import { numberTrouble } from './number-trouble.ts';
import { valueSchema } from './schema.ts';
import type { Value } from './value.ts';

const NAMED = new Map<string, unknown>([
  ['undefined', { $undefined: true }],
  ['NaN', NaN],
  ['Infinity', Infinity],
]);

const errorOf =
  (name: string) =>
  (message: unknown = ''): unknown => ({ $error: { name, message } });

const CONSTRUCTORS = new Map<string, (content: unknown) => unknown>([
  ['Date', (time) => ({ $date: typeof time === 'number' ? new Date(time).toJSON() : time })],
  ['Map', (entries = []) => ({ $map: entries })],
  ['Set', (items = []) => ({ $set: items })],
  ['Uint8Array', (bytes = []) => ({ $bytes: bytes })],
  ...['Error', 'TypeError', 'RangeError', 'SyntaxError'].map((name) => [name, errorOf(name)] as const),
]);

function read(node: Node | null, text: string): unknown {
  if (!node) throw new Refusal('A value is missing between two commas');
  const written = text.slice(node.start ?? 0, node.end ?? 0);
  switch (node.type) {
    case 'StringLiteral':
    case 'BooleanLiteral':
      return node.value;
    case 'NullLiteral':
      return null;
    case 'NumericLiteral': {
      const trouble = numberTrouble(written, node.value);
      if (!trouble) return node.value;
      throw new Refusal(`${clip(written, 40)} ${trouble}. Put text in quotes, and end a BigInt with n`);
    }
    case 'BigIntLiteral':
      return { $bigint: String(node.value) };
    case 'RegExpLiteral':
      return { $regexp: written };
    case 'ArrayExpression':
      return node.elements.map((element) => read(element, text));
    case 'ObjectExpression':
      return readFields(node, text);
    case 'Identifier':
      if (NAMED.has(node.name)) return NAMED.get(node.name);
      throw new Refusal(`Text needs quotes: "${clip(node.name, 40)}"`);
    case 'TemplateLiteral':
      if (node.expressions.length === 0) return node.quasis[0]?.value.cooked;
      break;
    case 'UnaryExpression': {
      if (node.operator !== '-') break;
      if (node.argument.type === 'BigIntLiteral') return { $bigint: `-${node.argument.value}` };
      const size = read(node.argument, text);
      if (typeof size === 'number') return size === 0 ? { $number: '-0' } : -size;
      break;
    }
    case 'NewExpression': {
      const make = node.callee.type === 'Identifier' && CONSTRUCTORS.get(node.callee.name);
      const [content, ...more] = node.arguments.map((argument) => read(argument, text));
      if (make && more.length === 0) return make(content);
    }
  }
  throw new Refusal(`${clip(written, 40)} is not a plain value. Write out its result, with text in quotes`);
}

function readFields({ properties }: ObjectExpression, text: string): unknown {
  const fields = new Map<string, unknown>();
  for (const property of properties) {
    if (property.type !== 'ObjectProperty' || property.computed)
      throw new Refusal('An object holds only key: value pairs');
    const key = property.key.type === 'Identifier' ? property.key.name : String(read(property.key, text));
    if (fields.has(key)) throw new Refusal(`The key ${clip(key, 40)} occurs twice`);
    fields.set(key, read(property.value, text));
  }
  return Object.fromEntries(fields);
}

function readList(list: string): unknown {
  const text = `[${list}\n]`;
  if (list.split(',', LIMITS.fileValues + 1).length > LIMITS.fileValues) {
    const { rest, parts } = takeBulk(text);
    if (rest.slice(1).trim() === ']' && parts.has(0)) return parts.get(0);
    throw new Refusal(
      `It holds more than ${plural(LIMITS.fileValues, 'value')}. Write so many as plain JSON`,
    );
  }
  let node: Node;
  try {
    node = parseExpression(text);
  } catch (error) {
    if (error instanceof RangeError)
      throw new Refusal(`It is nested more than ${LIMITS.valueDepth} levels deep`);
    const cause = messageOf(error).replace(/\.? \(\d+:\d+\)$/, '');
    throw new Refusal(`${cause}. Write values as in JavaScript, with text in quotes`);
  }
  return read(node, text);
}

/** Reads values written as in JavaScript, with commas between them. Nothing is evaluated. */
export function parseLiterals(list: string): Value[] {
  return (readList(list) as unknown[]).map((item) => {
    const { data, error } = valueSchema.safeParse(item);
    const issue = error?.issues[0];
    if (issue) throw new Refusal(`${String(issue.path.at(-1) ?? 'The value')} ${issue.message}`);
    return data as Value;
  });
}

export function parseLiteral(text: string): Value {
  const [value, ...more] = parseLiterals(text);
  if (value === undefined || more.length > 0)
    throw new Refusal('Write one value. A list goes in [brackets], and decimals take a point');
  return value;
}

/** The inverse of `parseLiteral`. Two tags have no JavaScript spelling that reads back the same. */
export function showLiteral(value: Value): string {
  const json = JSON.stringify(value);
  return /"(\$error|\$object)":/.test(json) ? json : showValue(value);
}
