import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface GitOptions {
  input?: Buffer | string;
  env?: Record<string, string>;
  /** Past this much output, git is stopped with TooMuchOutput. */
  mostBytes?: number;
  /** The start of the command line, for a git that runs in a nest. */
  prefix?: string[];
  signal?: AbortSignal;
}

export class TooMuchOutput extends Error {}

/** Where a repository on its way between runners is kept. */
export const BUNDLE = join(tmpdir(), 'molt-transfer.bundle');

/** So that a diff is the same whatever the repository or the agent has configured. */
export const PLAIN_DIFF = [
  '--no-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];

/** Git's standard output. Rejects with git's own words. */
export function gitBytes(dir: string, args: string[], options: GitOptions = {}): Promise<Buffer> {
  const { input, env, mostBytes = 64_000_000, prefix = [], signal } = options;
  const settings = ['core.hooksPath=/dev/null', 'core.quotePath=false', 'gc.auto=0', 'commit.gpgSign=false'];
  const [program, ...before] = [...prefix, 'git'];
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      [...before, '-C', dir, ...settings.flatMap((setting) => ['-c', setting]), ...args],
      {
        env: { ...process.env, GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C', ...env },
        encoding: 'buffer',
        maxBuffer: mostBytes,
        signal,
      },
      (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') reject(new TooMuchOutput());
        else reject(new Error(`${stdout}\n${stderr}`.trim().slice(-2_000) || error.message));
      },
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

export async function git(...parameters: Parameters<typeof gitBytes>): Promise<string> {
  return (await gitBytes(...parameters)).toString().replace(/\n$/, '');
}

/** For output that `-z` has separated. */
export async function gitList(...parameters: Parameters<typeof gitBytes>): Promise<string[]> {
  return (await git(...parameters)).split('\0').slice(0, -1);
}
