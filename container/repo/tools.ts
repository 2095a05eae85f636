import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { applyReplacements } from '../tools/replace.ts';
import { object, STRING, type Tool } from '../tools/tool.ts';
import { shell } from './processes.ts';

const FILE_BYTES = 10_000_000;
const READ_CHARS = 40_000;
const COMMAND_SECONDS = 600;
const COUNT = { type: 'integer', minimum: 1 };

async function readText(path: string): Promise<string> {
  const stats = await stat(path);
  if (!stats.isFile() || stats.size > FILE_BYTES) throw new Error('That is not a small file. Use bash.');
  // Decoding loosely would spoil the other bytes of a file that is then edited.
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await readFile(path));
}

/** The sandbox bounds these, so they check no paths. */
export function codingTools(dir: string, deadline: AbortSignal): Tool[] {
  const bash: Tool<{ command: string; timeout?: number }> = {
    name: 'bash',
    description: `Run a shell command, and get the end of its output. timeout is in seconds (default ${COMMAND_SECONDS}).`,
    parameters: object({ command: STRING }, { timeout: { ...COUNT, maximum: 86_400 } }),
    async run({ command, timeout = COMMAND_SECONDS }) {
      const signal = AbortSignal.any([deadline, AbortSignal.timeout(timeout * 1_000)]);
      const { exitCode, output } = await shell(command, { dir, signal });
      if (exitCode === 0) return output || '(no output)';
      throw new Error(`${output}\n${exitCode === null ? 'It ran out of time.' : `Exit code ${exitCode}.`}`);
    },
  };
  const read: Tool<{ path: string; offset?: number; limit?: number }> = {
    name: 'read',
    description: 'Read a text file, or `limit` lines of it from line `offset`.',
    parameters: object({ path: STRING }, { offset: COUNT, limit: COUNT }),
    async run({ path, offset = 1, limit = Infinity }) {
      const lines = (await readText(resolve(dir, path))).split('\n');
      const text = lines.slice(offset - 1, offset - 1 + limit).join('\n');
      if (text.length <= READ_CHARS) return text || '(empty)';
      const shown = text.slice(0, READ_CHARS).toWellFormed();
      return `${shown}\n[Cut in line ${offset + shown.split('\n').length - 1} of ${lines.length}. Go on with offset.]`;
    },
  };
  const write: Tool<{ path: string; content: string }> = {
    name: 'write',
    description: 'Create or replace a file.',
    parameters: object({ path: STRING, content: STRING }),
    async run({ path, content }) {
      await mkdir(dirname(resolve(dir, path)), { recursive: true });
      await writeFile(resolve(dir, path), content);
      return `Wrote ${path}.`;
    },
  };
  const edit: Tool<{ path: string; edits: { oldText: string; newText: string }[] }> = {
    name: 'edit',
    description: 'Replace texts in a file. Each oldText must occur in it exactly once.',
    parameters: object({
      path: STRING,
      edits: { type: 'array', minItems: 1, items: object({ oldText: STRING, newText: STRING }) },
    }),
    async run({ path, edits }) {
      const replacements = edits.map(({ oldText, newText }) => ({ find: oldText, replace: newText }));
      const file = resolve(dir, path);
      await writeFile(file, applyReplacements(await readText(file), replacements));
      return `Edited ${path}.`;
    },
  };
  return [bash, read, write, edit];
}
