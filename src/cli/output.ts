import { inert } from '#core/terminal.ts';
import type { Ending } from '#core/verdict.ts';

/** How to type a command here: a checkout has no `molt` on its path. */
export const MOLT =
  process.env.npm_lifecycle_event && process.env.npm_package_name === 'molt' ? 'npm run -s molt --' : 'molt';

export const EXIT = { ok: 0, failed: 1, error: 2 } as const;

export function exitCodeOf({ verdict, reason }: Ending): number {
  if (verdict === 'ERROR') return EXIT.error;
  return reason ? EXIT.failed : EXIT.ok;
}

export function hasColour(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && stream.hasColors();
}

export function printJson(document: unknown): void {
  // JSON leaves these characters bare, and some terminals obey them.
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  console.log(
    JSON.stringify(document, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escape),
  );
}

export function warn(message: string): void {
  console.error(`molt: ${inert(message)}`);
}

export function shellWord(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
