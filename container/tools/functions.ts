import { posix } from 'node:path';
import { clip, showCall, showOutcome } from '#core/text/describe.ts';
import type { Value } from '#core/value/value.ts';
import { object, STRING, type FunctionContext, type Tool } from './tool.ts';

const SHOWN_CHARS = 4_000;

/** Found by reading, as generated code never runs in the runner. The sandbox reports a wrong guess. */
const EXPORTED_FUNCTION =
  /^[ \t]*export (?:(?:async )?function ([\w$]{1,100})|const ([\w$]{1,100})(?::[^\n]{0,200}?)? ?= ?(?:async\b|function\b|[(<]|[\w$]{1,100} ?=>))/gm;

interface Export {
  path: string;
  exportName: string;
}

/** The scenario's own function once it is written, then those of the other modules in its folder. */
function findExports({ work, files }: FunctionContext): Export[] {
  const folder = posix.dirname(work.file);
  const paths = files.list?.() ?? [];
  const own = paths.includes(work.file) ? [{ path: work.file, exportName: work.exportName }] : [];
  const others = paths
    .filter((path) => path !== work.file && posix.dirname(path) === folder && /\.m?[jt]s$/.test(path))
    .flatMap((path) =>
      Array.from(files.read(path).matchAll(EXPORTED_FUNCTION), ([, declared, assigned]) => ({
        path,
        exportName: declared ?? assigned ?? '',
      })),
    );
  return [...own, ...others];
}

function listing(exports: Export[]): string {
  const lines = exports.map(({ exportName, path }) => `- ${exportName}, in ${path}`);
  return clip(lines.join('\n'), SHOWN_CHARS) || 'None yet. Write one first.';
}

/** Two fixed tools reach every function that the agent has written, so the list of tools never changes. */
export function functionTools(context: FunctionContext): Tool[] {
  const call: Tool<{ name: string; args?: Value[]; path?: string }> = {
    name: 'call',
    description: 'Run a function that you have saved. args is its arguments, in order.',
    parameters: object({ name: STRING }, { args: { type: 'array', items: {} }, path: STRING }),
    prepare(given) {
      if (Object.keys(given).every((key) => ['name', 'args', 'path'].includes(key))) return given;
      throw new Error('Pass the arguments as a list, in order: {"name": ..., "args": [...]}.');
    },
    async run({ name, args = [], path }) {
      const exports = findExports(context);
      const file = path ?? exports.find(({ exportName }) => exportName === name)?.path;
      if (!file)
        throw new Error(`No saved file exports ${clip(name, 100)}. You can call:\n${listing(exports)}`);
      const { outcome, logs } = await context.referee.call(context.files.read(file), name, args);
      const result = `${clip(showCall(name, args), 200)} ${clip(showOutcome(outcome), SHOWN_CHARS)}`;
      return logs ? `${result}\nIt logged: ${clip(logs, SHOWN_CHARS)}` : result;
    },
  };
  const list: Tool<object> = {
    name: 'list_tools',
    description: 'List the saved functions that call can run.',
    parameters: object({}),
    run: () => listing(findExports(context)),
  };
  return [call, list];
}
