import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { Connection } from '#client/http.ts';
import { ADMIN_TOKEN, serve, type Molt } from '../../tests/support/molt.ts';
import type { Measurement } from './measurement.ts';

export interface Options {
  url?: string;
  token?: string;
  samples?: number;
  scale: number;
  seed: number;
  only?: RegExp;
  humanevalpack?: string;
  humanevalplus?: string;
  rewrites?: string;
  lab?: string;
  labPid?: number;
  inspect?: string;
  promptfoo?: string;
  stryker?: string;
}

export interface Benchmark {
  about: string;
  /** Throws if any result is wrong. */
  run(bench: Bench): AsyncIterable<Measurement>;
}

/** Says why a benchmark cannot run with these options. */
export class Skip extends Error {}

export type OwnServer = Molt & Connection;

/** What one benchmark is given: the options, and servers that end when it does. */
export class Bench {
  readonly options: Options;
  readonly #endings: (() => unknown)[] = [];

  constructor(options: Options) {
    this.options = options;
  }

  samples(usual: number): number {
    return this.options.samples ?? usual;
  }

  scaled(count: number): number {
    return Math.max(1, Math.round(count * this.options.scale));
  }

  wants(row: string): boolean {
    return this.options.only?.test(row) ?? true;
  }

  /** The text of the file that an option names. */
  file(option: 'humanevalpack' | 'humanevalplus' | 'rewrites'): string {
    const path = this.options[option];
    if (!path) throw new Skip(`It needs --${option} FILE.`);
    return String(path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path));
  }

  /** The server at --url, or else a new one. */
  async server(): Promise<Connection> {
    const { url, token } = this.options;
    return url ? { baseUrl: url, token } : this.ownServer();
  }

  /** `molt serve` as a process of its own, with no settings but these, on a new data folder unless `cwd` has one. */
  async ownServer(env: Record<string, string> = {}, cwd?: string): Promise<OwnServer> {
    if (this.options.url) throw new Skip('It needs a server of its own, so it does not work with --url.');
    const server = await serve(env, { cwd });
    this.defer(() => server.stop());
    return { ...server, baseUrl: server.url, token: ADMIN_TOKEN };
  }

  defer(ending: () => unknown): void {
    this.#endings.push(ending);
  }

  async close(): Promise<void> {
    while (this.#endings.length > 0) await this.#endings.pop()?.();
  }
}
