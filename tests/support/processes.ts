import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

export function processes() {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  return lines
    .map((line) => /(\d+)\s+(\d+)\s+(\S+)\s+(.*)/.exec(line)!)
    .filter(([, , , state]) => !state!.startsWith('Z'))
    .map(([, pid, parent, , command]) => ({ pid: Number(pid), parent: Number(parent), command: command! }));
}

export const childrenOf = (pid: number | undefined) => processes().filter(({ parent }) => parent === pid);

export const runnersOf = (pid: number | undefined) =>
  childrenOf(pid).filter(
    ({ command }) => command.includes('runner.js') && !command.includes('--build-snapshot'),
  );

/** Leaves out the spare, whose workspace is empty. */
export const busyRunnersOf = (pid: number | undefined) =>
  runnersOf(pid).filter(({ command }) => {
    const workspace = /--allow-fs-write=(\S+)/.exec(command)?.[1];
    return !workspace || readdirSync(workspace).length > 0;
  });

export const isAlive = (pid: number) => processes().some((process) => process.pid === pid);
