import { encodeWith, isFields, mapFields, tagOf, type Value } from '#core/value/value.ts';

/** As `JSON.stringify` sees a value, but with tags for what it would turn into `{}` or refuse. */
export function encodeLikeJson(root: unknown, mostSize: number): Value {
  const keep = (value: unknown): boolean => !['undefined', 'function', 'symbol'].includes(typeof value);
  const replace = (given: unknown): unknown => {
    const convertible = given as { toJSON?: () => unknown } | null | undefined;
    const value = typeof convertible?.toJSON === 'function' ? convertible.toJSON() : given;
    return value === undefined || (typeof value === 'number' && !Number.isFinite(value)) ? null : value;
  };
  return encodeWith(root, { mostSize, replace, keep });
}

/** Protects a user's JSON, in which an object such as `{ $set: … }` is no tag. */
export function fromJson(json: Value): Value {
  return encodeWith(json, { mostSize: Infinity });
}

/** A value as users get it: their own objects come back exactly as they were. */
export function toJson(value: Value): Value {
  if (Array.isArray(value)) return value.map(toJson);
  if (!isFields(value)) return value;
  const [tag, content] = tagOf(value) ?? [];
  return mapFields(tag === '$object' && isFields(content) ? content : value, toJson);
}

/** The first part of a value that could not be carried, and the way to it. */
export function findOpaque(value: Value): { path: string; what: string } | null {
  if (typeof value !== 'object' || value === null) return null;
  const [tag, content] = tagOf(value) ?? [];
  if (tag === '$opaque') return { path: '', what: typeof content === 'string' ? content : 'unknown' };
  for (const [key, item] of Object.entries(tag === '$object' && isFields(content) ? content : value)) {
    const found = findOpaque(item);
    if (found) return { ...found, path: (Array.isArray(value) ? `[${key}]` : `.${key}`) + found.path };
  }
  return null;
}
