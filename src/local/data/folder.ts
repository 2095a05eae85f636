import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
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

const ANSWERS = 'answer-paths';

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

  /** Scenario files and folders of receipts that commands have named. No sandbox shows them. */
  answerPaths(): string[] {
    const file = join(this.path, ANSWERS);
    return existsSync(file) ? [...new Set(readFileSync(file, 'utf8').split('\0').slice(0, -1))] : [];
  }

  /** Appends, since several commands may do this at once. */
  addAnswerPaths(paths: string[]): void {
    const known = new Set(this.answerPaths());
    const added = paths.map((path) => resolve(path)).filter((path) => !known.has(path));
    appendFileSync(join(this.path, ANSWERS), added.map((path) => `${path}\0`).join(''), { mode: 0o600 });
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
