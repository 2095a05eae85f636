import { spawn } from 'node:child_process';
import { constants, homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { NOT_FOUND, OUTPUT_CHARS, type Exit, type Operations } from '#core/protocol/operations.ts';

export interface ProcessOptions {
  dir?: string;
  input?: string;
  env?: Record<string, string | undefined>;
  signal?: AbortSignal;
  /** Each takes a stream, which is then left out of the result. */
  onStdout?(text: string): void;
  onStderr?(text: string): void;
}

/** A process that is left in the background holds the output open. */
const DRAIN_MS = 500;

/** Runs a program to its end or to the signal, which also ends its children. Never rejects. */
export async function run(program: string, args: string[], options: ProcessOptions = {}): Promise<Exit> {
  const { dir, input = '', env, signal, onStdout, onStderr } = options;
  let output = '';
  const keep = (text: string): void => void (output = (output + text).slice(-OUTPUT_CHARS));
  const child = spawn(program, args, { cwd: dir, env: { ...process.env, ...env }, detached: true });
  child.stdout.setEncoding('utf8').on('data', onStdout ?? keep);
  child.stderr.setEncoding('utf8').on('data', onStderr ?? keep);
  child.stdin.on('error', () => {}).end(input);

  const kill = (): void => void (child.pid && process.kill(-child.pid, 'SIGKILL'));
  if (signal?.aborted) kill();
  signal?.addEventListener('abort', kill);
  const closed = new Promise((resolve) => child.once('close', resolve));
  const exitCode = await new Promise<number>((resolve) => {
    child.once('error', ({ message }) => (keep(message), resolve(NOT_FOUND)));
    child.once('exit', (code, name) => resolve(code ?? 128 + constants.signals[name ?? 'SIGKILL']));
  });
  signal?.removeEventListener('abort', kill);
  const timedOut = signal?.aborted;
  await Promise.race([closed, sleep(DRAIN_MS)]);
  return { exitCode: timedOut ? null : exitCode, output: stripVTControlCharacters(output).toWellFormed() };
}

export const shell = (command: string, options: ProcessOptions): Promise<Exit> =>
  run('bash', ['-c', command], options);

export const missingPrograms: Operations<'missingPrograms'>['missingPrograms'] = async ({ names, dir }) => {
  const look = (name: string): Promise<Exit> =>
    run('bash', ['-c', 'command -v "$0" || [ -f "$0" ]', name.replace(/^(~|\$HOME)\//, `${homedir()}/`)], {
      dir,
    });
  const found = await Promise.all(names.map(look));
  return names.filter((_, index) => found[index]?.exitCode !== 0);
};
