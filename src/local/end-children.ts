import { spawn, type ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';

/** Reads the ids of living children, a line at a time. When its input ends, so do they and the folder. */
const SCRIPT = `
while read -r line; do pids=$line; done
[ -z "$pids" ] || kill -9 $pids
sleep 0.2
rm -rf "$1"`;

/**
 * Sees to it that nothing this process starts from now on outlives it, even after `kill -9`,
 * and that its temporary folder goes too. Returns what ends the watch after a clean stop.
 */
export function endChildrenOnExit(folder: string): () => Promise<void> {
  const watcher = spawn('/bin/sh', ['-c', SCRIPT, 'molt-cleanup', folder], {
    env: { PATH: '/usr/bin:/bin' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const exited = once(watcher, 'exit');
  const pids = new Set<number>();
  const report = (): void => void watcher.stdin.write(`${[...pids].join(' ')}\n`);
  watcher.stdin.on('error', () => {});

  // The channel also tells of the workerd that Miniflare starts, whose id it keeps to itself.
  const watch = (message: unknown): void => {
    const child = (message as { process: ChildProcess }).process;
    child.once('spawn', () => {
      const pid = child.pid as number;
      pids.add(pid);
      report();
      child.once('exit', () => (pids.delete(pid), report()));
    });
  };
  subscribe('child_process', watch);

  return async () => {
    unsubscribe('child_process', watch);
    watcher.kill('SIGKILL');
    await exited;
  };
}
