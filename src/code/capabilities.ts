import * as z from 'zod';
import type { CapabilityMethod } from '#core/code/capabilities.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import type { Settings } from '#core/settings/settings.ts';
import { validate } from '#core/validate.ts';
import { decode, type Value } from '#core/value/value.ts';
import { encodeExactly } from '#sandbox/step-values.ts';
import type { RunModel } from './model.ts';
import { callSql } from './platform.ts';
import type { RunStores } from './run-stores.ts';
import { DATABASE, type SqlOperation, type Statement } from './sql-protocol.ts';

const AI_PROMPT_CHARS = 8_000;
const OBJECTS_PER_PAGE = 1_000;
const MOST_OBJECT_BYTES = 1_048_576;
const SERVICE_CHARS = 65_536;
const SERVICE_WAIT_MS = 30_000;

export interface Bindings {
  env: Env;
  settings: Settings;
  model: RunModel;
  stores: RunStores;
}

type Method = (bindings: Bindings, name: string, args: Value[]) => Promise<Value>;

/** `shape` names the arguments in order. One that is null counts as left out. */
function method<Shape extends z.ZodRawShape>(
  shape: Shape,
  serve: (args: z.output<z.ZodObject<Shape>>, bindings: Bindings) => Promise<unknown>,
): Method {
  const schema = z.object(shape);
  return async (bindings, name, args) => {
    const given = args.map(decode);
    const named = Object.fromEntries(
      Object.keys(shape).map((key, index) => [key, given[index] ?? undefined]),
    );
    return encodeExactly(await serve(validate(`The call of ${name}`, schema, named), bindings));
  };
}

export const keySchema = z
  .string()
  .min(1)
  .refine((key) => Buffer.byteLength(key) <= 512 && !['.', '..'].includes(key), {
    error: 'must be 512 bytes at most, and not . or ..',
  });
const prefix = z.string().max(512).default('');

export const statementSchema = z.object({
  sql: z.string().max(100_000),
  params: z
    .array(
      z
        .union([z.string(), z.number(), z.null(), z.boolean().transform(Number)], {
          error:
            'must be text, a finite number, a boolean or null. Give a BigInt as text, to CAST(? AS INTEGER)',
        })
        .default(null),
    )
    .max(100)
    .default([]),
}) satisfies z.ZodType<Statement>;

const objectRequest = z.object({
  method: z
    .string()
    .toUpperCase()
    .pipe(z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE'])),
  path: z.string().max(2_000).default('/'),
  body: z.unknown().optional(),
});

/** What the Worker does for each capability. `spawn` is served in the sandbox. */
export const METHODS: Record<Exclude<CapabilityMethod, 'spawn'>, Method> = {
  'kv.get': method({ key: keySchema }, ({ key }, { env }) => env.GUEST_KV.get(key)),

  'kv.list': method({ prefix }, async ({ prefix }, { env }) => {
    const keys: string[] = [];
    for (let cursor: string | undefined; ;) {
      const page = await env.GUEST_KV.list({ prefix, cursor });
      keys.push(...page.keys.map(({ name }) => name));
      if (page.list_complete) return keys;
      cursor = page.cursor;
    }
  }),

  'ai.run': method({ prompt: z.string().min(1).max(AI_PROMPT_CHARS) }, ({ prompt }, { model }) =>
    model.ask({ prompt }),
  ),

  'r2.list': method(
    { prefix, limit: z.int().min(1).optional() },
    async ({ prefix, limit = Infinity }, { env }) => {
      const keys: string[] = [];
      // A page may be short even though more follow.
      for (let cursor: string | undefined; ;) {
        const page = await env.GUEST_R2.list({
          prefix,
          cursor,
          limit: Math.min(limit - keys.length, OBJECTS_PER_PAGE),
        });
        keys.push(...page.objects.map(({ key }) => key));
        if (!page.truncated || keys.length >= limit) return keys;
        cursor = page.cursor;
      }
    },
  ),

  'r2.getText': method(
    { key: keySchema, maxBytes: z.int().min(0).default(262_144) },
    async ({ key, maxBytes }, { env }) => {
      const object = await env.GUEST_R2.get(key);
      const most = Math.min(maxBytes, MOST_OBJECT_BYTES);
      if (!object || object.size <= most) return object?.text() ?? null;
      await object.body.cancel();
      throw new Refusal(`The object is too large: it has ${object.size} bytes, and the limit is ${most}`);
    },
  ),

  'd1.query': method(statementSchema.shape, async (statement, { env }) => {
    const started = Date.now();
    const results = await callSql(env, DATABASE, { op: 'read', ...statement });
    return {
      success: true,
      meta: { duration: Date.now() - started, changes: 0, changed_db: false },
      results,
    };
  }),

  'labDo.fetch': method({ name: keySchema, request: objectRequest }, ({ name, request }, { stores }) =>
    callObject((operation) => stores.call(name, operation), request),
  ),

  'labContainer.get': method({ path: z.string().max(8_000).default('/') }, ({ path }, { settings }) =>
    callService(settings.MOLT_CONTAINER_URL, path),
  ),
};

async function callObject(
  store: (operation: SqlOperation) => Promise<unknown>,
  { method, path, body }: z.output<typeof objectRequest>,
): Promise<object> {
  const key = path.replace(/^\/+/, '') || '_';
  if (key.startsWith('sql/')) {
    if (method !== 'POST' || !['sql/exec', 'sql/query'].includes(key))
      throw new Refusal('For SQL, use POST /sql/exec or POST /sql/query');
    const statements = [validate('The body', statementSchema, body)];
    const rows = await store({ op: 'write', statements });
    return key === 'sql/query' ? { ok: true, rows } : { ok: true };
  }
  if (method === 'GET') {
    const value = await store({ op: 'get', key });
    return value === undefined ? { key, method } : { key, method, value };
  }
  if (method === 'DELETE') {
    await store({ op: 'delete', key });
    return { key, method, deleted: true };
  }
  if (body === undefined) throw new Refusal(`${method} needs a body`);
  await store({ op: 'put', key, value: encodeExactly(body) });
  return { key, method, stored: true, value: body };
}

async function callService(base: string | undefined, path: string): Promise<Value> {
  if (!base)
    throw new Refusal('No service is bound to containerHttp. An admin binds one with MOLT_CONTAINER_URL');
  const root = new URL(`${base}/`).href;
  const url = new URL(root + path.replace(/^\/+/, ''));
  if (!url.href.startsWith(root)) throw new Refusal('The path leads outside the bound service');
  // A redirect could lead anywhere, so the code gets it as it is.
  const response = await fetch(url, {
    redirect: 'manual',
    signal: AbortSignal.timeout(SERVICE_WAIT_MS),
  }).catch((error) => {
    throw new Refusal(`The bound service did not answer (${messageOf(error)})`);
  });
  let body = '';
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    body += text;
    if (body.length > SERVICE_CHARS) break;
  }
  const cut = body.length > SERVICE_CHARS && { body: body.slice(0, SERVICE_CHARS), truncated: true };
  return { status: response.status, body, ...cut };
}
