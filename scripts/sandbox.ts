import { findProgram } from '#local/runners/jail-view.ts';
import { installAsRoot } from './apt.ts';

/** Each program that the tests of repository tasks run, and its Debian package. */
const NEEDED = { bwrap: 'bubblewrap', git: 'git', curl: 'curl' };

const missing = (): string[] =>
  Object.entries(NEEDED).flatMap(([program, name]) => (findProgram(program) ? [] : name));

export function ensureSandbox(): void {
  if (missing().length > 0) installAsRoot(missing());
  if (missing().length > 0)
    throw new Error(
      `The tests of repository tasks need Linux, and: sudo apt-get install ${missing().join(' ')}`,
    );
}
