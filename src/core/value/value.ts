import { LIMITS } from '../limits.ts';

/**
 * A JavaScript value as JSON. What JSON lacks is an object whose only key is one of TAGS, so
 * one spelling serves scenario files, the API, isolates and receipts.
 */
export type Value = null | boolean | number | string | Value[] | { [key: string]: Value };

const TAGS = [
  '$undefined',
  '$number',
  '$bigint',
  '$date',
  '$map',
  '$set',
  '$regexp',
  '$error',
  '$bytes',
  /** Wraps a plain object that would otherwise read as a tag. */
  '$object',
  /** Names what cannot be carried, such as a function. It equals nothing, not even itself. */
  '$opaque',
] as const;
export type Tag = (typeof TAGS)[number];
export type Fields = Record<string, Value>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function tagOf(value: unknown): [tag: Tag, content: Value] | null {
  if (!isFields(value)) return null;
  const keys = Object.keys(value);
  const tag = keys.length === 1 ? TAGS.find((name) => name === keys[0]) : undefined;
  return tag ? [tag, value[tag] as Value] : null;
}

export function mapFields<T, U>(fields: Record<string, T>, change: (item: T) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(fields).map(([key, item]) => [key, change(item)]));
}

/** Whether a JSON value has no more than `levels` of arrays and objects inside one another. */
export function isNestedWithin(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((item) => isNestedWithin(item, levels - 1));
}

class TooLarge extends Error {}

export interface EncodeOptions {
  /** In characters and elements. */
  mostSize: number;
  /** Sees each value first, and gives the one to encode in its place. */
  replace?(value: unknown): unknown;
  /** Says which of an object's fields to keep. */
  keep?(value: unknown): boolean;
}

/** Never consults `toJSON` or `valueOf`: an object is its own enumerable fields. */
export function encode(root: unknown): Value {
  return encodeWith(root, { mostSize: LIMITS.valueSize });
}

export function encodeWith(root: unknown, { mostSize, replace, keep }: EncodeOptions): Value {
  const parents = new Set<object>();
  let size = 0;

  function visit(given: unknown): Value {
    const value = replace ? replace(given) : given;
    size += typeof value === 'string' ? value.length + 1 : 1;
    if (size > mostSize) throw new TooLarge();
    switch (typeof value) {
      case 'string':
      case 'boolean':
        return value;
      case 'number':
        return Number.isFinite(value) ? value : { $number: String(value) };
      case 'undefined':
        return { $undefined: true };
      case 'bigint':
        return { $bigint: visit(String(value)) };
      case 'object':
        break;
      default:
        return { $opaque: `a ${typeof value}` };
    }
    if (value === null) return null;
    if (parents.has(value)) return { $opaque: 'a circular reference' };
    if (parents.size >= LIMITS.valueDepth) return { $opaque: `nesting past ${LIMITS.valueDepth} levels` };
    parents.add(value);
    const encoded = visitObject(value);
    parents.delete(value);
    return encoded;
  }

  function visitObject(value: object): Value {
    if (Array.isArray(value)) return Array.from(value, visit);
    if (value instanceof Date) return { $date: value.toJSON() };
    if (value instanceof Map) return { $map: Array.from(value, ([key, item]) => [visit(key), visit(item)]) };
    if (value instanceof Set) return { $set: Array.from(value, visit) };
    if (value instanceof RegExp) return { $regexp: String(value) };
    if (value instanceof Error)
      return { $error: { name: String(value.name), message: visit(String(value.message)) } };
    if (value instanceof Uint8Array) return { $bytes: Array.from(value, visit) };
    // Promises, iterators, boxed values and the like hold state that no field shows.
    const type = Object.prototype.toString.call(value).slice(8, -1);
    if (type !== 'Object') return { $opaque: `an object of type ${type}` };
    const entries = Object.entries(value).filter(([, item]) => !keep || keep(item));
    const fields = Object.fromEntries(entries.map(([key, item]) => [key, visit(item)]));
    return tagOf(fields) ? { $object: fields } : fields;
  }

  try {
    return visit(root);
  } catch (error) {
    if (error instanceof TooLarge) return { $opaque: `a value of over ${mostSize} characters and elements` };
    throw error;
  }
}

/** The inverse of `encode`, for a value that `valueSchema` accepts. */
export function decode(value: Value): unknown {
  if (Array.isArray(value)) return value.map(decode);
  if (!isFields(value)) return value;
  const tagged = tagOf(value);
  if (!tagged) return mapFields(value, decode);
  const [tag, content] = tagged;
  switch (tag) {
    case '$undefined':
      return undefined;
    case '$number':
      return Number(content);
    case '$bigint':
      return BigInt(content as string);
    case '$date':
      return new Date((content as string | null) ?? NaN);
    case '$map':
      return new Map(decode(content) as [unknown, unknown][]);
    case '$set':
      return new Set(decode(content) as unknown[]);
    case '$regexp': {
      const text = content as string;
      const end = text.lastIndexOf('/');
      return new RegExp(text.slice(1, end), text.slice(end + 1));
    }
    case '$error': {
      const { name, message } = content as { name: string; message: string };
      return Object.assign(new Error(message), { name });
    }
    case '$bytes':
      return Uint8Array.from(content as number[]);
    case '$object':
      return mapFields(content as Fields, decode);
    case '$opaque':
      throw new TypeError(`${content as string} cannot be passed to a function`);
  }
}
