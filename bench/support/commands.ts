import { execFile } from 'node:child_process';
import { cpSync, globSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '#local/paths.ts';
import { tempFolder } from '../../tests/support/molt.ts';

export interface Place {
  cwd: string;
  env?: Record<string, string>;
}

/** Every command gets this Node, and none of the caller's settings or keys. */
export const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);

/** Resolves to the standard output of a shell command with these arguments, and rejects unless it exits 0. */
export async function runCommand(command: string, args: string[], { cwd, env }: Place): Promise<string> {
  const { stdout } = await promisify(execFile)('/bin/sh', ['-c', `exec ${command} "$@"`, 'sh', ...args], {
    cwd,
    env: { PATH, HOME: cwd, ...env },
    maxBuffer: Infinity,
  });
  return stdout;
}

/** Lays the package's files out as npm installs them, so that no check for a stale build is timed. Gives its `molt`. */
export function installMolt(): string {
  const folder = tempFolder();
  const { files } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')) as { files: string[] };
  for (const path of globSync(['package.json', ...files], { cwd: ROOT }))
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  return join(folder, 'bin', 'molt.js');
}

/** Resolves to what an installed `molt` prints with --json. */
export async function runMolt<Reply>(molt: string, args: string[], place: Place): Promise<Reply> {
  return JSON.parse(await runCommand('node', [molt, ...args, '--json'], place)) as Reply;
}
