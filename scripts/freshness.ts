import { createHash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tryLock } from '#local/data/lock.ts';
import { built, ROOT } from '#local/paths.ts';

// The launcher uses this before any package is installed, so it imports none.

const INPUTS = ['{src,container,scenarios,static,scripts,docs}/**', 'package*.json', '*.config.*', '*.jsonc'];
const LONGEST_BUILD_MS = 600_000;

export function fingerprint(): string {
  const hash = createHash('sha256');
  for (const path of globSync(INPUTS, { cwd: ROOT }).sort()) {
    const { size, mtimeMs } = statSync(join(ROOT, path));
    hash.update(`${path} ${size} ${mtimeMs}\n`);
  }
  return hash.digest('hex');
}

export function isStale(): boolean {
  return !existsSync(built('fingerprint')) || readFileSync(built('fingerprint'), 'utf8') !== fingerprint();
}

export function markBuilt(inputs: string): void {
  writeFileSync(built('fingerprint'), inputs);
}

export function whileBuilding(work: () => void): void {
  mkdirSync(built(), { recursive: true });
  const unlock = tryLock(built('lock'), LONGEST_BUILD_MS);
  work();
  unlock?.();
}
