import { inert } from '#core/text/describe.ts';
import { TerminalView } from '#core/text/terminal.ts';
import type { Ending } from '#core/receipt/verdict.ts';

/** How to type a command here: a checkout has no `molt` on its path. */
export const MOLT =
  process.env.npm_lifecycle_event && process.env.npm_package_name === 'molt' ? 'npm run -s molt --' : 'molt';

export const EXIT = { ok: 0, failed: 1, error: 2 } as const;

export function exitCodeOf({ verdict, reason }: Ending): number {
  if (verdict === 'ERROR') return EXIT.error;
  return reason ? EXIT.failed : EXIT.ok;
}

export function viewFor(stream: NodeJS.WriteStream): TerminalView {
  return new TerminalView(stream.isTTY === true && stream.hasColors());
}

/** As JSON and YAML write any character. */
export function escaped(text: string): string {
  return text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function printJson(document: unknown): void {
  // JSON leaves these characters bare, and some terminals obey them.

  console.log(
    JSON.stringify(document, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escaped),
  );
}

export function warn(message: string): void {
  console.error(`molt: ${inert(message)}`);
}

export function shellWord(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
