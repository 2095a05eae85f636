import { plural } from '#core/text/describe.ts';
import { applyAnchoredEdits, startsWithAnchor, withAnchors, withoutAnchors } from './anchors.ts';
import { splitLines } from './lines.ts';
import { applyReplacements } from './replace.ts';
import type { Files } from '../files/files.ts';
import { COUNT, object, STRING, type Tool } from './tool.ts';

const MOST_EDITS = 100;
const READ_CHARS = 40_000;

interface Format {
  readDescription: string;
  editDescription: string;
  editSchema: object;
  show(source: string): string;
  apply(source: string, edits: never[]): { source: string; view?: string };
}

const FORMATS: Record<'anchors' | 'replace', Format> = {
  anchors: {
    readDescription:
      'Read a file, or `limit` lines from line `offset`. Each line comes as ANCHOR|text, such as 12#e3b0c44298|text.',
    editDescription:
      'Replace lines. start and end are anchors from read, such as 12#e3b0c44298; leave end out for one line. text holds the new lines without anchors; empty text deletes. All edits apply or none.',
    editSchema: object({ start: STRING, text: STRING }, { end: STRING }),
    show: withAnchors,
    apply: applyAnchoredEdits,
  },
  replace: {
    readDescription: 'Read a file, or `limit` lines from line `offset`.',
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

/** `limit` lines from line `offset`, cut at a line's end if that is more than a model should take in at once. */
function excerpt(shown: string, offset: number, limit: number): string {
  const lines = shown.split('\n');
  const text = lines.slice(offset - 1, offset - 1 + limit).join('\n');
  if (text.length <= READ_CHARS) return text || '(empty)';
  const end = text.lastIndexOf('\n', READ_CHARS);
  const kept = text.slice(0, end > 0 ? end : READ_CHARS).toWellFormed();
  return `${kept}\n[Cut after line ${offset + kept.split('\n').length - 1} of ${lines.length}. Go on with offset.]`;
}

/** The same three tools for a function and for a repository. */
export function fileTools(files: Files, editFormat: keyof typeof FORMATS): Tool[] {
  const format = FORMATS[editFormat];
  const read: Tool<{ path: string; offset?: number; limit?: number }> = {
    name: 'read',
    description: format.readDescription,
    parameters: object({ path: STRING }, { offset: COUNT, limit: COUNT }),
    run: ({ path, offset = 1, limit = Infinity }) => excerpt(format.show(files.read(path)), offset, limit),
  };
  const write: Tool<{ path: string; content: string }> = {
    name: 'write',
    description: 'Create a file, or replace all of it.',
    parameters: object({ path: STRING, content: STRING }),
    run({ path, content }) {
      files.write(path, startsWithAnchor(content) ? withoutAnchors(content) : content);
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
      const { source, view } = format.apply(files.read(path), edits);
      files.write(path, source);
      return `Edited ${path}.${view ? ` It now reads:\n${view}` : ''}`;
    },
  };
  return [read, write, edit];
}
