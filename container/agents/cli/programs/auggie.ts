import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Launcher } from '../launch.ts';

/** Linux's limit on one argument. */
const ARGUMENT_BYTES = 128 * 1024;

async function asFile(flag: string, name: string, text: string): Promise<string[]> {
  const file = join(tmpdir(), name);
  await writeFile(file, text);
  return [flag, file];
}

export const launch: Launcher = async ({ systemPrompt, login }, { prompt }) => {
  const fits = Buffer.byteLength(prompt) < ARGUMENT_BYTES && !prompt.includes('\0');
  return {
    args: [
      ...['--print', '--quiet'],
      ...(fits ? [prompt] : await asFile('--instruction-file', 'molt-prompt.txt', prompt)),
      ...(systemPrompt ? await asFile('--rules', 'molt-rules.md', systemPrompt) : []),
    ],
    env: { AUGMENT_SESSION_AUTH: login, AUGMENT_DISABLE_AUTO_UPDATE: '1' },
  };
};
