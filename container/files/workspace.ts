import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync, type Stats } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { LIMITS } from '#core/limits.ts';
import { clip } from '#core/text/describe.ts';
import type { Files } from './files.ts';

const MOST_PATH_BYTES = 240;

/** The one spelling of a path inside the workspace. Throws for any that could lead out of it. */
function normalisePath(path: string): string {
  if (Buffer.byteLength(path) > MOST_PATH_BYTES) throw new Error('That path is too long.');
  // Backslashes and colons spell parents, drives and streams on Windows.
  if (/[\p{Cc}\p{Cs}\\:]/u.test(path) || path.startsWith('/')) {
    throw new Error(
      `${JSON.stringify(path)} is not a path relative to the workspace, with / between folders.`,
    );
  }
  const normal = posix.normalize(path).replace(/\/$/, '');
  if (normal.split('/')[0] === '..') throw new Error(`${path} is outside the workspace.`);
  return normal;
}

/** The agent's folder. Its errors are worded for the model, and never show where on disk it is. */
export class ConfinedFolder {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  read(path: string): string {
    const { file, stats } = this.#locate(path);
    if (!stats?.isFile()) {
      const known = clip(this.files().join(', '), 2_000) || 'none yet';
      throw new Error(
        `${path} ${stats ? 'is not a file' : 'does not exist'}. Files in the workspace: ${known}.`,
      );
    }
    if (stats.size > LIMITS.workspaceBytes) throw new Error(`${path} is too large.`);
    return onDisk(path, () => readFileSync(file, 'utf8'));
  }

  /** Writes for the agent: only inside the folder `scope`, and within the size limits. */
  write(path: string, content: string, scope: string): void {
    const [target, folder] = [normalisePath(path), normalisePath(scope)];
    if (folder !== '.' && !target.startsWith(`${folder}/`)) {
      throw new Error(`${path} is outside the write scope. You may write only in ${folder}/.`);
    }
    if (content.length > LIMITS.sourceChars) {
      throw new Error(`A file may hold at most ${LIMITS.sourceChars} characters.`);
    }
    const others = this.files().filter((other) => other !== target);
    const bytes = others.reduce((sum, other) => sum + lstatSync(join(this.#root, other)).size, 0);
    if (
      others.length >= LIMITS.workspaceFiles ||
      bytes + Buffer.byteLength(content) > LIMITS.workspaceBytes
    ) {
      throw new Error(
        `The workspace is full: it holds at most ${LIMITS.workspaceFiles} files and ${LIMITS.workspaceBytes} bytes.`,
      );
    }
    this.place(path, content);
  }

  /** Writes for the referee. */
  place(path: string, content: string): void {
    const { file, stats } = this.#locate(path);
    if (stats && !stats.isFile()) throw new Error(`${path} is not a file.`);
    onDisk(path, () => {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    });
  }

  /** So that a program can write the file without making its folder first. */
  makeFolderFor(path: string): void {
    mkdirSync(dirname(this.#locate(path).file), { recursive: true });
  }

  /** Every regular file, in order. Links are not followed. */
  files(folder = '.'): string[] {
    return readdirSync(join(this.#root, folder), { withFileTypes: true })
      .flatMap((entry) => {
        const path = posix.join(folder, entry.name);
        return entry.isDirectory() ? this.files(path) : entry.isFile() ? [path] : [];
      })
      .sort();
  }

  clear(): void {
    for (const name of readdirSync(this.#root)) rmSync(join(this.#root, name), { recursive: true });
  }

  /** The files as an agent that may write only in `scope` has them. */
  within(scope: string): Files {
    return {
      read: (path) => this.read(path),
      write: (path, content) => this.write(path, content, scope),
      list: () => this.files(),
    };
  }

  /** Refuses links wherever they point: the agent has no use for one. */
  #locate(path: string): { file: string; stats: Stats | undefined } {
    let file = this.#root;
    let stats: Stats | undefined;
    for (const name of normalisePath(path).split('/')) {
      const next = join(file, name);
      stats = onDisk(path, () => lstatSync(next, { throwIfNoEntry: false }));
      if (stats?.isSymbolicLink() || (stats?.isFile() && stats.nlink > 1)) {
        throw new Error(`${path} goes through a link, and links are not followed.`);
      }
      file = next;
    }
    return { file, stats };
  }
}

function onDisk<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new Error(`${path} cannot be used (${(error as NodeJS.ErrnoException).code}).`, { cause: error });
  }
}
