import type { EventEmitter } from 'node:events';
import type { Readable } from 'node:stream';

const KEPT_CHARS = 2_000;

/** Keeps the end of a process's standard error and of the errors of `parts`, to tell why it did not start. */
export function stderrTail(stderr: Readable | null, ...parts: EventEmitter[]): () => string {
  let text = '';
  const add = (more: string): void => void (text = (text + more).slice(-KEPT_CHARS));
  for (const part of parts) part.on('error', ({ message }: Error) => add(message));
  stderr?.on('data', (chunk: Buffer) => add(chunk.toString()));
  return () => text;
}
