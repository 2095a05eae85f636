import { join } from 'node:path';

/** The package folder, which is two levels above both src/local and the bundles in dist/bin. */
export const ROOT = join(import.meta.dirname, '..', '..');

export const built = (...names: string[]): string => join(ROOT, 'dist', ...names);
