import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { logError } from '#core/log.ts';
import { randomId } from '#core/random.ts';
import { RUNNER_START_MS, type RunnerLease } from '#core/protocol/runner-lease.ts';
import { stderrTail } from '../stderr-tail.ts';
import { built } from '../paths.ts';
import { RunnerSnapshot } from './snapshot.ts';

type Lease = Omit<RunnerLease, 'proxyUrl'>;

interface Runner {
  id: string;
  workspace: string;
  fromSnapshot: boolean;
  /** Resolves once it listens. */
  handOver(): Promise<Lease>;
  destroy(): Promise<void>;
}

/** Lets a run get its first output out before the next spare competes for the processor. */
const SPARE_DELAY_MS = 60;

/** Local runners: each a process of its own, with no environment, that can touch only a throwaway folder. */
export class RunnerProcesses {
  readonly #parentFolder: string;
  readonly #snapshot: RunnerSnapshot;
  readonly #all = new Map<string, Runner>();
  /** False while the server may have only one run to do. */
  #expectsMore: boolean;
  #spare: Runner | null;
  #closed = false;

  /** A spare has never served a run. It is started ahead, so that a run need not wait for Node. */
  constructor(parentFolder: string, expectsMany: boolean) {
    this.#parentFolder = parentFolder;
    this.#snapshot = new RunnerSnapshot(parentFolder);
    this.#expectsMore = expectsMany;
    this.#spare = this.#spawn();
    if (expectsMany) void this.#snapshot.make();
  }

  async lease(): Promise<Lease> {
    const spare = this.#takeSpare();
    if (this.#expectsMore && !spare) await this.#snapshot.make();
    if (this.#closed) throw new Error('The server is stopping.');
    const runner = spare ?? this.#spawn();
    if (this.#expectsMore) setTimeout(() => this.#keepSpare(), SPARE_DELAY_MS);
    this.#expectsMore = true;
    return runner.handOver().catch((error) => {
      if (!runner.fromSnapshot || this.#closed) throw error;
      this.#snapshot.renew();
      return this.#spawn(null).handOver();
    });
  }

  async destroy(id: string): Promise<void> {
    await this.#all.get(id)?.destroy();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.#snapshot.close(), ...[...this.#all.values()].map((runner) => runner.destroy())]);
  }

  /** Null if it has died, or has waited so long that the system has cleaned its empty folder away. */
  #takeSpare(): Runner | null {
    const spare = this.#spare;
    this.#spare = null;
    if (!spare || !this.#all.has(spare.id)) return null;
    if (existsSync(spare.workspace)) return spare;
    void spare.destroy();
    return null;
  }

  /** On a timer, where an error such as a full disk would end the server. */
  #keepSpare(): void {
    try {
      if (!this.#closed) this.#spare ??= this.#spawn();
    } catch (error) {
      logError('A spare runner did not start', error);
    }
  }

  #spawn(snapshot = this.#snapshot.file): Runner {
    const [id, secret] = [randomId(), randomId()];
    const workspace = mkdtempSync(join(this.#parentFolder, 'runner-'));
    const bundle = built('runner.js');
    const permissions = [
      '--permission',
      `--allow-fs-read=${bundle}`,
      `--allow-fs-read=${workspace}`,
      `--allow-fs-write=${workspace}`,
    ];
    const start = snapshot ? ['--snapshot-blob', snapshot] : [];
    const child = spawn(process.execPath, [...permissions, ...start, bundle, '--exit-with-stdin', '--warm'], {
      cwd: workspace,
      env: { RUNNER_SECRET: secret },
      // Out of reach of Ctrl-C, or the referee could see its runner die and end a run that should resume.
      detached: true,
    });
    const stderrText = stderrTail(child.stderr, child);
    const gone = new Promise((closed) => child.once('close', closed)).then(() => {
      this.#all.delete(id);
      return rm(workspace, { recursive: true, force: true });
    });
    const { promise: ready, resolve, reject } = Promise.withResolvers<Lease>();
    child.stdout.once('data', (line: Buffer) => {
      const { port } = JSON.parse(line.toString()) as { port: number };
      resolve({ id, secret, url: `http://127.0.0.1:${port}/` });
    });
    void gone.then(() => reject(new Error(`The runner did not start: ${stderrText()}`)));
    ready.catch(() => {});
    child.stdin.on('error', () => {});
    const runner = {
      id,
      workspace,
      fromSnapshot: snapshot !== null,
      handOver() {
        child.stdin.write('\n');
        const frozen = setTimeout(() => {
          reject(new Error('The runner did not start in time.'));
          child.kill('SIGKILL');
        }, RUNNER_START_MS);
        return ready.finally(() => clearTimeout(frozen));
      },
      destroy: () => (child.kill('SIGKILL'), gone),
    };
    this.#all.set(id, runner);
    return runner;
  }
}
