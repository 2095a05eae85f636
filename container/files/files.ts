import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { LIMITS } from '#core/limits.ts';

/** The files that an agent's tools may touch. Errors are worded for the model. */
export interface Files {
  read(path: string): string;
  write(path: string, content: string): void;
  /** Only a function's workspace is small enough to list. */
  list?(): string[];
}

const FILE_BYTES = 10_000_000;

/** A function's source, or null if the agent left nothing there that could be one. */
export function sourceIn(files: Pick<Files, 'read'>, file: string): string | null {
  try {
    const source = files.read(file);
    return source.length <= LIMITS.sourceChars ? source : null;
  } catch {
    return null;
  }
}

/** Files as a shell in `dir` has them. The sandbox bounds these, so they check no paths. */
export function checkoutFiles(dir: string): Files {
  /** A pipe or a device would hold up the runner itself. */
  function ordinary(path: string): string {
    const file = resolve(dir, path);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats && (!stats.isFile() || stats.size > FILE_BYTES))
      throw new Error('That is not a small file. Use bash.');
    return file;
  }
  return {
    // Decoding loosely would spoil the other bytes of a file that is then edited.
    read: (path) =>
      new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(ordinary(path))),
    write(path, content) {
      const file = ordinary(path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    },
  };
}
