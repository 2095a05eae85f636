import { posix } from 'node:path';
import { clip, showCall, showOutcome } from '#core/text/describe.ts';
import type { Value } from '#core/value/value.ts';
import { object, type Tool, type ToolContext } from './tool.ts';

const MOST_GENERATED_TOOLS = 16;
const SHOWN_CHARS = 4_000;

/** Found by reading, as generated code never runs in the runner. The sandbox reports a wrong guess. */
const EXPORTED_FUNCTION =
  /^[ \t]*export (?:(?:async )?function ([\w$]{1,100})|const ([\w$]{1,100})(?::[^\n]{0,200}?)? ?= ?(?:async\b|function\b|[(<]|[\w$]{1,100} ?=>))/gm;

interface Export {
  path: string;
  exportName: string;
}

/**
 * The scenario's own function, then those of the other modules in its folder. It is offered only
 * once it is written: a small model would otherwise call it, and never write it.
 */
function findExports({ setup, workspace }: ToolContext): Export[] {
  const folder = posix.dirname(setup.file);
  const files = workspace.files();
  const own = files.includes(setup.file) ? [{ path: setup.file, exportName: setup.exportName }] : [];
  const others = files
    .filter((path) => path !== setup.file && posix.dirname(path) === folder && /\.m?[jt]s$/.test(path))
    .flatMap((path) =>
      Array.from(workspace.read(path).matchAll(EXPORTED_FUNCTION), ([, declared, assigned]) => ({
        path,
        exportName: declared ?? assigned ?? '',
      })),
    );
  return [...own, ...others].slice(0, MOST_GENERATED_TOOLS);
}

/** Providers allow only these characters in a tool's name, and 64 of them. */
function freeName(exportName: string, taken: Set<string>): string {
  const stem = exportName.replace(/[^\w]/g, '_').slice(0, 60);
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
  taken.add(name);
  return name;
}

export function generatedTools(context: ToolContext, reservedNames: string[]): Tool<{ args?: Value[] }>[] {
  const taken = new Set(reservedNames);
  return findExports(context).map(({ path, exportName }) => ({
    name: freeName(exportName, taken),
    description: `Run ${exportName}(...args) from ${path}.`,
    parameters: object({}, { args: { type: 'array', items: {} } }),
    prepare(given) {
      if ('args' in given || Object.keys(given).length === 0) return given;
      throw new Error('Pass the arguments as a list, in order: {"args": [...]}.');
    },
    async run({ args = [] }) {
      const { outcome, logs } = await context.referee.call(context.workspace.read(path), exportName, args);
      const result = `${clip(showCall(exportName, args), 200)} ${clip(showOutcome(outcome), SHOWN_CHARS)}`;
      return logs ? `${result}\nIt logged: ${clip(logs, SHOWN_CHARS)}` : result;
    },
  }));
}
