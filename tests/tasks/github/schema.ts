import { Ajv } from 'ajv';
import api from './openapi.json' with { type: 'json' };

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a walk over any JSON
export type Json = any;

export interface Operation {
  id: string;
  method: string;
  path: string;
  query: string[];
  request: Json;
  responses: Record<string, Json>;
}

export const OPERATIONS = api.operations as Operation[];
const schemas: Json = api.schemas;
const ajv = new Ajv({ strict: false }).addSchema({ schemas }, 'github');

/** Throws unless `value` is what GitHub's description allows. */
export function check(what: string, schema: Json, value: unknown): void {
  if (!ajv.validate(schema, value)) throw new Error(`${what}: ${ajv.errorsText()}`);
}

/** `given`, with a blank for each required field that it leaves out. Throws for a field that GitHub does not have. */
export function complete(schema: Json, given?: Json): Json {
  if (schema.$ref) return complete(schemas[schema.$ref.split('/').at(-1)], given);
  if (given === null || (given === undefined && schema.nullable)) return null;
  const [first] = schema.oneOf ?? schema.anyOf ?? schema.allOf ?? [];
  if (first && !schema.properties)
    return schema.allOf || schema.oneOf?.length > 2 ? (given ?? complete(first)) : complete(first, given);
  if (schema.type === 'array') return (given ?? []).map((item: Json) => complete(schema.items, item));
  if (!schema.properties)
    return (
      given ?? schema.enum?.[0] ?? { string: '', boolean: false, object: {} }[schema.type as string] ?? 0
    );
  const names = new Set<string>([...(schema.required ?? []), ...Object.keys(given ?? {})]);
  return Object.fromEntries(
    [...names].map((name) => {
      if (!schema.properties[name]) throw new Error(`GitHub has no field ${name} here.`);
      return [name, complete(schema.properties[name], given?.[name])];
    }),
  );
}
