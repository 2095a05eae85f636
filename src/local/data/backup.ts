import { chmodSync, existsSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { create, extract } from 'tar';
import { messageOf, Refusal } from '#core/errors.ts';
import { publicKeyOf } from '#core/receipt/signing.ts';
import { writePrivateJson, type DataFolder } from './folder.ts';
import { appliedMigrations } from './migrate.ts';
import { scrub } from './scrub.ts';
import { lastSigner } from './signer.ts';

const CONTENTS = ['secrets.json', 'state'];
/** A backup is a gzipped tar file of the state folder and this file, which holds the secrets in use. */
const SECRETS = 'backup-secrets.json';

async function whileStopped(data: DataFolder, work: () => Promise<void>): Promise<void> {
  const release = data.claim();
  // D1 and the Durable Objects are many files, which agree with each other only at rest.
  if (!release)
    throw new Refusal(
      `Molt is running on ${data.path}. Stop it first; runs under way go on when it starts again.`,
    );
  try {
    await work();
  } finally {
    release();
  }
}

/** With another key than the server's, the restored receipts would not be trusted, nor its stored settings read. */
function secretsInUse(data: DataFolder, signingKey: string | undefined): object {
  const secrets = data.secrets();
  const MOLT_SIGNING_KEY = signingKey ?? secrets.MOLT_SIGNING_KEY;
  const signer = lastSigner(data.statePath);
  if (signer === null || signer === publicKeyOf(MOLT_SIGNING_KEY)) return { ...secrets, MOLT_SIGNING_KEY };
  const fix =
    signer === publicKeyOf(secrets.MOLT_SIGNING_KEY)
      ? 'MOLT_SIGNING_KEY is set here, but the server last ran without it. Unset it'
      : `The server last ran with a MOLT_SIGNING_KEY that is not ${signingKey ? 'the one ' : ''}set here. Set it to the server's`;
  throw new Refusal(
    `${fix}, or the restored receipts would not be trusted. If you have changed the key on purpose, start the server once first.`,
  );
}

/** `signingKey` is the one from the settings, which takes the place of the folder's own. */
export function backUp(data: DataFolder, file: string, signingKey: string | undefined): Promise<void> {
  return whileStopped(data, async () => {
    if (!CONTENTS.every((name) => existsSync(join(data.path, name)))) {
      throw new Refusal(`${data.path} holds no Molt data. Choose the folder with --data.`);
    }
    if (existsSync(file)) throw new Refusal(`${file} exists already. Choose another name.`);
    if (resolve(file).startsWith(join(data.path, 'state')))
      throw new Refusal('A backup cannot go inside what it holds.');
    const partial = `${file}.partial`;
    appliedMigrations(data.statePath);
    writePrivateJson(join(data.path, SECRETS), secretsInUse(data, signingKey));
    try {
      scrub(data.statePath);
      await create({ file: partial, cwd: data.path, gzip: true, portable: true, strict: true, mode: 0o600 }, [
        SECRETS,
        'state',
      ]);
      renameSync(partial, file);
    } catch (error) {
      rmSync(partial, { force: true });
      throw new Refusal(`Cannot write ${file}: ${messageOf(error)}.`);
    } finally {
      rmSync(join(data.path, SECRETS));
    }
  });
}

/** Fills an unused data folder, wholly or not at all. */
export function restore(data: DataFolder, file: string): Promise<void> {
  return whileStopped(data, async () => {
    if (existsSync(join(data.path, 'secrets.json')) || readdirSync(data.statePath).length > 0) {
      throw new Refusal(`${data.path} holds data already. Restore into a new folder, with --data.`);
    }
    const staging = mkdtempSync(join(data.path, 'restoring-'));
    try {
      await extract({
        file,
        cwd: staging,
        strict: true,
        preserveOwner: false,
        filter: (_, entry) => 'type' in entry && ['File', 'Directory'].includes(entry.type),
      }).catch((error) => {
        throw new Refusal(`Cannot read ${file} as a backup: ${messageOf(error)}.`);
      });
      if (![SECRETS, 'state'].every((name) => existsSync(join(staging, name))))
        throw new Refusal(`${file} is not a Molt backup.`);
      appliedMigrations(join(staging, 'state'));
      chmodSync(join(staging, SECRETS), 0o600);
      chmodSync(join(staging, 'state'), 0o700);
      renameSync(join(staging, SECRETS), join(data.path, 'secrets.json'));
      renameSync(join(staging, 'state'), join(data.path, 'state'));
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  });
}
