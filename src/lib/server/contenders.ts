import { env } from 'cloudflare:workers';
import type { OfferedContender } from '#core/api/contenders.ts';
import { sha256 } from '#core/receipt/signing.ts';
import { databaseOf } from '#db/client.ts';
import { listContenders } from '#db/contenders.ts';

/** The saved contenders for members, who get only the digest of a command: it may hold a secret. */
export async function offeredContenders(): Promise<OfferedContender[]> {
  return (await listContenders(databaseOf(env))).map(({ agentCommand, ...contender }) => ({
    ...contender,
    ...(agentCommand && { commandDigest: sha256(agentCommand) }),
  }));
}
