import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { randomId } from '#core/random.ts';
import { tryLock } from './lock.ts';

/** How a command joins the server that holds a data folder. */
export interface ServerCard {
  pid: number;
  url: string;
  token: string;
  /** Set when a command started the server for itself. Holding a request to it open keeps the server up. */
  leaseUrl: string | null;
}

type Secrets = Record<'MOLT_PROXY_SECRET' | 'MOLT_SIGNING_KEY' | 'MOLT_LOCAL_TOKEN', string>;

/** Replaces the file in one step, and lets only its owner read it. */
export function writePrivateJson<T>(file: string, content: T): T {
  writeFileSync(`${file}.new`, JSON.stringify(content, null, 2), { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
  return content;
}

/** Everything that a local Molt stores. Only its owner can read it. */
export class DataFolder {
  readonly path: string;

  constructor(path: string) {
    this.path = resolve(path);
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
  }

  /** D1 and the Durable Objects. */
  get statePath(): string {
    const path = join(this.path, 'state');
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  }

  /** Claims the folder for one server. Null when another has it. */
  claim(): (() => void) | null {
    const unlock = tryLock(join(this.path, 'lock'));
    if (!unlock) return null;
    this.withdrawCard();
    return unlock;
  }

  /** Made on first start. Call it only while holding the claim. */
  secrets(): Secrets {
    const secret = (): string => randomId() + randomId();
    return (
      this.#read<Secrets>('secrets.json') ??
      writePrivateJson(join(this.path, 'secrets.json'), {
        MOLT_PROXY_SECRET: secret(),
        MOLT_SIGNING_KEY: secret(),
        MOLT_LOCAL_TOKEN: secret(),
      })
    );
  }

  card(): ServerCard | null {
    return this.#read('server.json');
  }

  publishCard(card: ServerCard): void {
    writePrivateJson(join(this.path, 'server.json'), card);
  }

  withdrawCard(): void {
    rmSync(join(this.path, 'server.json'), { force: true });
  }

  #read<T>(name: string): T | null {
    const file = join(this.path, name);
    return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as T) : null;
  }
}
