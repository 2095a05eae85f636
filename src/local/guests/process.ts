import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { Agent, request, type IncomingMessage } from 'node:http';
import { createRequire } from 'node:module';
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { stderrTail } from '../stderr-tail.ts';

/** One workerd process that does guests' work, one piece at a time. */
export class GuestProcess {
  readonly #child: ChildProcess;
  readonly #socket: string;
  readonly #agent = new Agent({ keepAlive: true });
  /** Rejects when the process cannot start. */
  readonly ready: Promise<void>;
  readonly exited: Promise<void>;
  alive = true;
  jobs = 0;

  constructor(config: string, socket: string, options: string[]) {
    const workerd = createRequire(import.meta.url)('workerd') as { default: string };
    const addresses = ['--socket-addr', `http=unix:${socket}`, ...options];
    this.#socket = socket;
    this.#child = spawn(
      workerd.default,
      ['serve', config, '--experimental', '--control-fd', '3', ...addresses],
      {
        env: { TZ: 'UTC' },
        stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
      },
    );
    const stderrText = stderrTail(this.#child.stderr, this.#child);
    this.exited = new Promise<void>((resolve) => this.#child.once('close', () => resolve())).then(() => {
      this.alive = false;
      this.#agent.destroy();
      rmSync(socket, { force: true });
    });
    this.ready = new Promise((resolve, reject) => {
      (this.#child.stdio[3] as Readable).once('data', () => resolve());
      void this.exited.then(() => reject(new Error(`A guest process did not start: ${stderrText()}`)));
    });
    this.ready.catch(() => {});
  }

  async ask<Result>(path: string, job: object): Promise<Result> {
    this.jobs++;
    const call = request({ socketPath: this.#socket, path, method: 'POST', agent: this.#agent });
    call.end(JSON.stringify(job));
    const [response] = (await once(call, 'response')) as [IncomingMessage];
    return (await json(response)) as Result;
  }

  /** Processor time used so far, and whether it wants none now, where the system tells them. */
  usage(): { cpuMs: number; asleep: boolean } | null {
    try {
      const fields =
        readFileSync(`/proc/${this.#child.pid}/stat`, 'utf8').split(') ').at(-1)?.split(' ') ?? [];
      return { cpuMs: (Number(fields[11]) + Number(fields[12])) * 10, asleep: fields[0] === 'S' };
    } catch {
      return null;
    }
  }

  kill(): Promise<void> {
    this.alive = false;
    this.#child.kill('SIGKILL');
    return this.exited;
  }
}
