import * as z from 'zod';
import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import type { Fields } from '#core/value/value.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { keySchema } from './capabilities.ts';
import { callSql } from './platform.ts';
import { DATABASE, type Statement } from './sql-protocol.ts';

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

export interface StoreContents {
  kv: { keys: string[]; more: boolean };
  r2: { objects: { key: string; bytes: number }[]; more: boolean };
  tables: { name: string; columns: string }[];
}

/** A value that is no string is stored as JSON. */
export async function loadKeys(env: Env, entries: Record<string, unknown>): Promise<number> {
  const pairs = Object.entries(entries);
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
export async function writeDatabase(env: Env, statements: Statement[]): Promise<Fields[]> {
  try {
    return (await callSql(env, DATABASE, { op: 'write', statements })) as Fields[];
  } catch (error) {
    throw error instanceof Halt ? new Refusal(error.message) : error;
  }
}

export async function storeContents(env: Env, prefix?: string): Promise<StoreContents> {
  const sql = `SELECT name, (SELECT group_concat(name, ', ') FROM pragma_table_info(listed.name)) AS columns
    FROM sqlite_master AS listed WHERE type = 'table' AND name NOT GLOB '_cf_*' AND name NOT GLOB 'sqlite_*'
    ORDER BY name`;
  const [kv, r2, tables] = await Promise.all([
    env.GUEST_KV.list({ prefix, limit: SHOWN }),
    env.GUEST_R2.list({ prefix, limit: SHOWN }),
    callSql(env, DATABASE, { op: 'read', sql, params: [] }),
  ]);
  return {
    kv: { keys: kv.keys.map(({ name }) => name), more: !kv.list_complete },
    r2: { objects: r2.objects.map(({ key, size }) => ({ key, bytes: size })), more: r2.truncated },
    tables: tables as StoreContents['tables'],
  };
}
