import type { EditFormat } from '#core/agent/agent.ts';
import { plural } from '#core/text/describe.ts';
import { applyAnchoredEdits, startsWithAnchor, withAnchors, withoutAnchors } from './anchors.ts';
import { splitLines } from './lines.ts';
import { applyReplacements } from './replace.ts';
import { object, STRING, type Tool, type ToolContext } from './tool.ts';

const MOST_EDITS = 100;

interface Format {
  readDescription: string;
  editDescription: string;
  editSchema: object;
  show(source: string): string;
  apply(source: string, edits: never[]): { source: string; view?: string };
}

const FORMATS: Record<EditFormat, Format> = {
  anchors: {
    readDescription: 'Read a file. Each line comes as ANCHOR|text, such as 12#e3b0c44298|text.',
    editDescription:
      'Replace lines. start and end are anchors from read, such as 12#e3b0c44298; leave end out for one line. text holds the new lines without anchors; empty text deletes. All edits apply or none.',
    editSchema: object({ start: STRING, text: STRING }, { end: STRING }),
    show: withAnchors,
    apply: applyAnchoredEdits,
  },
  replace: {
    readDescription: 'Read a file.',
    editDescription: 'Replace exact text. Each find must occur once in the file. All edits apply or none.',
    editSchema: object({ find: STRING, replace: STRING }),
    show: (source) =>
      splitLines(source)
        .lines.map(({ text }) => text)
        .join('\n'),
    apply: (source, edits) => ({ source: applyReplacements(source, edits) }),
  },
};

/** Models also send one edit without the list around it, or the list as JSON text. */
function asBatch({ path, edits, ...single }: Record<string, unknown>): unknown {
  const given: unknown = typeof edits === 'string' ? JSON.parse(edits) : (edits ?? single);
  return { path, edits: [given].flat() };
}

export function fileTools({ setup, workspace }: ToolContext): Tool[] {
  const format = FORMATS[setup.editFormat];
  const read: Tool<{ path: string }> = {
    name: 'read',
    description: format.readDescription,
    parameters: object({ path: STRING }),
    run: ({ path }) => format.show(workspace.read(path)),
  };
  const write: Tool<{ path: string; content: string }> = {
    name: 'write',
    description: 'Create a file, or replace all of it.',
    parameters: object({ path: STRING, content: STRING }),
    run({ path, content }) {
      workspace.write(path, startsWithAnchor(content) ? withoutAnchors(content) : content, setup.writeScope);
      return `Wrote ${plural(splitLines(content).lines.length, 'line')} to ${path}.`;
    },
  };
  const edit: Tool<{ path: string; edits: never[] }> = {
    name: 'edit',
    description: format.editDescription,
    parameters: object({
      path: STRING,
      edits: { type: 'array', items: format.editSchema, minItems: 1, maxItems: MOST_EDITS },
    }),
    prepare: asBatch,
    run({ path, edits }) {
      const { source, view } = format.apply(workspace.read(path), edits);
      workspace.write(path, source, setup.writeScope);
      return `Edited ${path}.${view ? ` It now reads:\n${view}` : ''}`;
    },
  };
  return [read, write, edit];
}
