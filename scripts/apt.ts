import { spawnSync } from 'node:child_process';

/** Installs Debian packages if this is root, as in a CI container. The caller looks whether they came. */
export function installAsRoot(packages: string[]): void {
  if (process.getuid?.() !== 0) return;
  spawnSync('sh', ['-c', `apt-get update -qq && apt-get install -y -qq ${packages.join(' ')}`], {
    stdio: 'inherit',
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}
