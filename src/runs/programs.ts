import { Halt } from '#core/receipt/verdict.ts';
import type { Runner } from './runner.ts';

const INTERPRETER = /(^|\/)((ba)?sh|node|python[\d.]*|ruby|perl)$/;
/** Such as `KEY=x` or `env KEY='x y'`. One that sets PATH is not passed over, as it changes where programs are. */
const VARIABLES = /^(?:env +)?(?:(?!PATH=)\w+=(?:'[^']*'|"[^"\\`(]*"|[^\s'"\\`(;&|<>])*[ \t]+)+/;
const WORD = /((?:~\/|\$HOME\/|[\w./])[\w./+-]*)/.source;
const FIRST_WORDS = new RegExp(`^${WORD}(?:[ \\t]+(?:-u +)?${WORD})?(?=\\s|$)`);

/** What a shell command cannot start without: its first word and, after an interpreter, the script. */
export function programsOf(command: string): string[] {
  const [, program, script] = FIRST_WORDS.exec(command.replace(VARIABLES, '')) ?? [];
  if (!program) return [];
  return script && INTERPRETER.test(program) ? [program, script] : [program];
}

/** Ends the run as ERROR unless the sandbox has each of these programs or files, as seen from `dir`. */
export async function requirePrograms(runner: Runner, names: string[], dir = '.'): Promise<void> {
  const missing =
    names.length > 0 ? await runner.call('missingPrograms', { names: [...new Set(names)], dir }) : [];
  if (missing.length === 0) return;
  throw new Halt(
    'toolchain_missing',
    `The sandbox has no ${missing.join(' and no ')}. Install that where Molt runs. If it is not in a system folder, name its folder in MOLT_SANDBOX_PATHS, and give a file of your own by its full path.`,
  );
}

/** The end of a program's output, as the last sentence of a message. */
export function lastWords(output: string): string {
  const words = output.replace(/\s+/g, ' ').trim().slice(-400).toWellFormed();
  return words && ` It ended with: ${words}`;
}
