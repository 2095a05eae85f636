import { spawnSync } from 'node:child_process';
import { findProgram } from '#local/jail-view.ts';

/** Each program that the tests of repository tasks run, and its Debian package. */
const NEEDED = { bwrap: 'bubblewrap', git: 'git', curl: 'curl' };

const missing = (): string[] =>
  Object.entries(NEEDED).flatMap(([program, name]) => (findProgram(program) ? [] : name));

export function ensureSandbox(): void {
  const install = `apt-get install -y -qq ${missing().join(' ')}`;
  if (missing().length > 0 && process.getuid?.() === 0) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    spawnSync('sh', ['-c', `apt-get update -qq && ${install}`], { stdio: 'inherit', env });
  }
  if (missing().length > 0) throw new Error(`The tests of repository tasks need Linux, and: sudo ${install}`);
}
