import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { logError } from '#core/log.ts';
import { built } from '../paths.ts';

/**
 * A start-up snapshot of Node with the runner's code loaded and no run begun, from which a runner
 * starts in a third of the time. It fits only this Node, so it is made here and not by the build.
 */
export class RunnerSnapshot {
  /** Null until it has been made. */
  file: string | null = null;
  readonly #folder: string;
  #making: { stop(): void; ended: Promise<void> } | null = null;

  constructor(folder: string) {
    this.#folder = folder;
  }

  make(): Promise<void> {
    if (this.#making) return this.#making.ended;
    const file = join(this.#folder, 'runner.snapshot');
    const { promise: ended, resolve } = Promise.withResolvers<undefined>();
    const args = ['--snapshot-blob', file, '--build-snapshot', built('runner.js')];
    const child = execFile(process.execPath, args, { cwd: this.#folder, env: {} }, (error) => {
      if (!error) this.file = file;
      else if (!child.killed) logError('Runners will start slowly, since Node made no snapshot', error);
      resolve(undefined);
    });
    this.#making = { stop: () => child.kill('SIGKILL'), ended };
    return ended;
  }

  /** For when a runner could not start from it: the system has cleaned its temporary folder, or Node was upgraded. */
  renew(): void {
    if (!this.file) return;
    this.file = this.#making = null;
    void this.make();
  }

  async close(): Promise<void> {
    this.#making?.stop();
    await this.#making?.ended;
  }
}
