import { Refusal } from '#core/errors.ts';
import { decode } from '#core/value/value.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { hostOf } from '#runs/host-client.ts';
import { hostSandbox } from '#runs/host-sandbox.ts';
import { loaderSandbox } from '#sandbox/load.ts';
import type { ChainSandbox } from '#sandbox/types.ts';
import type { SqlOperation, SqlReply } from './sql-protocol.ts';
import { SqlStores } from './sql-stores.ts';

// Guests' code and guests' SQL can both run for ever, so a local server keeps both out of the app's process.

export function chainSandboxOf(env: Env): ChainSandbox {
  return env.LOADER ? loaderSandbox(env.LOADER) : hostSandbox(hostOf(env));
}

/** Throws a Refusal for SQL that fails, and a Halt for SQL that passes a limit. */
export async function callSql(env: Env, name: string, operation: SqlOperation): Promise<unknown> {
  const reply: SqlReply = env.GUEST_SQL
    ? await new SqlStores(env.GUEST_SQL).perform(name, operation)
    : await (await hostOf(env)('POST', '/sql', { name, operation })).json();
  if (!('error' in reply)) return decode(reply.value);
  throw reply.reason ? new Halt(reply.reason, reply.error) : new Refusal(reply.error);
}
