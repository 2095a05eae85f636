/** A request, a reply or a part of one. A field that is undefined is not sent. */
export type JsonObject = Record<string, unknown>;

export function without(object: JsonObject, ...names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)));
}
