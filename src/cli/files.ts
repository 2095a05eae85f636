import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { messageOf, Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';

/** A user's file as text, without its byte order mark. */
export function readTextFile(path: string, mostBytes: number = LIMITS.requestBytes): string {
  let bytes: Buffer;
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error('it is a folder');
    if (stats.size > mostBytes) throw new Error(`it is larger than ${mostBytes} bytes`);
    bytes = readFileSync(path);
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new Refusal(`Cannot read ${path}: ${missing ? 'there is no such file' : messageOf(error)}.`);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** A document as Molt writes it to a file. */
export const jsonText = (document: unknown): string => `${JSON.stringify(document, null, 2)}\n`;

/** An ISO time, fit for a file's name on any system. */
export const fileStamp = (time: string): string => time.replace(/[:.]/g, '-');

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw new Refusal(`Cannot make the folder ${path}: ${messageOf(error)}.`);
  }
}

export function writeTextFile(path: string, text: string): void {
  try {
    writeFileSync(path, text);
  } catch (error) {
    throw new Refusal(`Cannot write ${path}: ${messageOf(error)}.`);
  }
}

/** For text that goes into a scenario, which should not depend on the system that saved it. */
export function readWithUnixLines(path: string): string {
  return readTextFile(path).replace(/\r\n?/g, '\n');
}
