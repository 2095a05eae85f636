import * as z from 'zod';
import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { validate } from '#core/validate.ts';
import type { Value } from '#core/value/value.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { encodeExactly, toJson } from '#sandbox/step-values.ts';
import { keySchema } from './capabilities.ts';
import { callSql } from './platform.ts';
import { DATABASE, LEDGER, OBJECT_PREFIX, objectStore, type Statement } from './sql-protocol.ts';

// What an admin does with the guests' stores.

const SHOWN = 100;
const WRITES_AT_ONCE = 25;

export const keyQuerySchema = z.object({ key: keySchema });
export const prefixQuerySchema = z.object({ prefix: z.string().max(512).optional() });
export const tableQuerySchema = z.object({
  name: z
    .string()
    .regex(/^[a-z]\w{0,62}$/i, { error: 'must be letters, digits and _, starting with a letter' }),
  replace: z.stringbool().default(false).describe('Whether to replace a table of that name'),
});
export const entriesSchema = z
  .record(keySchema, z.unknown(), { error: 'must be one JSON object, with keys of 1 to 512 bytes' })
  .refine((entries) => Object.keys(entries).length <= LIMITS.guestKeysPerLoad, {
    error: `may hold ${LIMITS.guestKeysPerLoad} keys at most. Load the rest separately`,
  });

export const storedObjectSchema = z.object({ key: z.string(), bytes: z.int() });

export const storeContentsSchema = z.object({
  kv: z.object({ keys: z.array(z.string()), more: z.boolean() }),
  r2: z.object({ objects: z.array(storedObjectSchema), more: z.boolean() }),
  tables: z.array(z.object({ name: z.string(), columns: z.string() })),
  labDo: z.object({
    stores: z.array(z.object({ name: z.string(), bytes: z.int() })).describe('The largest first'),
    more: z.boolean(),
    bytes: z.int().describe('Of all, listed or not'),
  }),
});
export type StoreContents = z.infer<typeof storeContentsSchema>;

/** A value that is no string is stored as JSON. */
export async function loadKeys(env: Env, entries: unknown): Promise<number> {
  // The schema's copy would lack a key named __proto__.
  validate('The request', entriesSchema, entries);
  const pairs = Object.entries(entries as object);
  for (let start = 0; start < pairs.length; start += WRITES_AT_ONCE) {
    const writes = pairs
      .slice(start, start + WRITES_AT_ONCE)
      .map(([key, value]) =>
        env.GUEST_KV.put(key, typeof value === 'string' ? value : JSON.stringify(value)),
      );
    await Promise.all(writes);
  }
  return pairs.length;
}

/** All of the statements or none. Gives the last one's rows. */
export async function writeDatabase(env: Env, statements: Statement[]): Promise<Value> {
  try {
    return toJson(encodeExactly(await callSql(env, DATABASE, { op: 'write', statements })));
  } catch (error) {
    throw error instanceof Halt ? new Refusal(error.message) : error;
  }
}

export async function clearNamedStore(env: Env, name: string): Promise<void> {
  await callSql(env, objectStore(name), { op: 'clear' });
}

async function namedStores(env: Env, prefix = ''): Promise<StoreContents['labDo']> {
  const sql = 'SELECT name, bytes FROM sizes ORDER BY bytes DESC, name';
  const all = (await callSql(env, LEDGER, { op: 'read', sql, params: [] })) as {
    name: string;
    bytes: number;
  }[];
  const stores = all
    .map(({ name, bytes }) => ({ name: name.slice(OBJECT_PREFIX.length), bytes }))
    .filter(({ name }) => name.startsWith(prefix));
  const bytes = all.reduce((sum, store) => sum + store.bytes, 0);
  return { stores: stores.slice(0, SHOWN), more: stores.length > SHOWN, bytes };
}

export async function storeContents(env: Env, prefix?: string): Promise<StoreContents> {
  const sql = `SELECT name, (SELECT group_concat(name, ', ') FROM pragma_table_info(listed.name)) AS columns
    FROM sqlite_master AS listed WHERE type = 'table' AND name NOT GLOB '_cf_*' AND name NOT GLOB 'sqlite_*'
    ORDER BY name`;
  const [kv, r2, tables, labDo] = await Promise.all([
    env.GUEST_KV.list({ prefix, limit: SHOWN }),
    env.GUEST_R2.list({ prefix, limit: SHOWN }),
    callSql(env, DATABASE, { op: 'read', sql, params: [] }),
    namedStores(env, prefix),
  ]);
  return {
    kv: { keys: kv.keys.map(({ name }) => name), more: !kv.list_complete },
    r2: { objects: r2.objects.map(({ key, size }) => ({ key, bytes: size })), more: r2.truncated },
    tables: tables as StoreContents['tables'],
    labDo,
  };
}
