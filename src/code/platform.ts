import { Refusal } from '#core/errors.ts';
import type { Value } from '#core/value/value.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { hostOf } from '#runs/host-client.ts';
import { hostSandbox } from '#runs/host-sandbox.ts';
import { loaderSandbox } from '#sandbox/load.ts';
import type { ChainSandbox } from '#sandbox/types.ts';
import type { SqlOperation, SqlReply } from './sql-protocol.ts';

// Guests' code and guests' SQL can both run for ever, so a local server keeps both out of the app's process.

export function chainSandboxOf(env: Env): ChainSandbox {
  return env.LOADER ? loaderSandbox(env.LOADER) : hostSandbox(hostOf(env));
}

/** Throws a Refusal for SQL that fails, and a Halt for SQL that does not end. */
export async function callSql(env: Env, name: string, operation: SqlOperation): Promise<Value | undefined> {
  const reply: SqlReply = env.GUEST_SQL
    ? JSON.parse(await env.GUEST_SQL.getByName(name).perform(name, JSON.stringify(operation)))
    : await (await hostOf(env)('POST', '/sql', { name, operation })).json();
  if (!('error' in reply)) return reply.value;
  throw reply.timeout ? new Halt('timeout', reply.error) : new Refusal(reply.error);
}
