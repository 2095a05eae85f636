import { encodeWith, isFields, mapFields, tagOf, type Value } from '#core/value/value.ts';

/** `encode` leaves -0 as it is, which JSON text would turn into 0. */
function withSignedZeros(value: Value): Value {
  if (Array.isArray(value)) return value.map(withSignedZeros);
  if (isFields(value)) return mapFields(value, withSignedZeros);
  return Object.is(value, -0) ? { $number: '-0' } : value;
}

/** As `JSON.stringify` sees a value, but with tags for what it would change, empty or refuse. */
export function encodeLikeJson(root: unknown, mostSize: number): Value {
  const keep = (value: unknown): boolean => !['undefined', 'function', 'symbol'].includes(typeof value);
  const replace = (given: unknown): unknown => {
    const convertible = given as { toJSON?: () => unknown } | null | undefined;
    // An invalid Date would give null.
    if (given instanceof Date) return given.toJSON() ?? given;
    return typeof convertible?.toJSON === 'function' ? convertible.toJSON() : given;
  };
  return withSignedZeros(encodeWith(root, { mostSize, replace, keep }));
}

/** For a value that is already within bounds, such as a user's JSON, in which `{ $set: … }` is no tag. */
export function encodeExactly(value: unknown): Value {
  return withSignedZeros(encodeWith(value, { mostSize: Infinity }));
}

/** A value as users get it: their own objects come back exactly as they were. `absent` stands for `undefined`. */
export function toJson(value: Value, absent: Value = { $undefined: true }): Value {
  const show = (item: Value): Value => toJson(item, absent);
  if (Array.isArray(value)) return value.map(show);
  if (!isFields(value)) return value;
  const [tag, content] = tagOf(value) ?? [];
  if (tag === '$undefined') return absent;
  if (tag === '$number' && content === '-0') return 0;
  return mapFields(tag === '$object' && isFields(content) ? content : value, show);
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
