import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { publicKeyOf } from '#core/receipt/signing.ts';
import { readD1 } from './databases.ts';
import { writePrivateJson } from './folder.ts';

interface Signer {
  publicKey: string;
}

const FILE = 'signer.json';

const NEWEST_RECEIPT = `
  SELECT group_concat(json, '' ORDER BY part) ->> '$.signature.publicKey' AS publicKey FROM run_documents
  WHERE name = 'receipt' AND run_id = (SELECT id FROM runs WHERE status = 'ended' ORDER BY seq DESC LIMIT 1)`;

/** The public half of the key that the server last ran with. Data that does not record it is known by its receipts. */
export function lastSigner(statePath: string): string | null {
  const file = join(statePath, FILE);
  if (existsSync(file)) return (JSON.parse(readFileSync(file, 'utf8')) as Signer).publicKey;
  return readD1<Signer>(statePath, 'run_documents', NEWEST_RECEIPT)?.publicKey ?? null;
}

export function recordSigner(statePath: string, signingKey: string): void {
  writePrivateJson<Signer>(join(statePath, FILE), { publicKey: publicKeyOf(signingKey) });
}
