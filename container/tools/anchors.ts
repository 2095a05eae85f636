import { createHash } from 'node:crypto';
import { clip } from '#core/text/describe.ts';
import { inOrder, splitLines, type Line, type Span } from './lines.ts';

export interface AnchoredEdit {
  start: string;
  end?: string;
  text: string;
}

const PASTED_ANCHOR = /^\d+#[0-9a-f]{10}\|/;
const CONTEXT_LINES = 2;
/** Up to this length, an edit's result shows the whole file, as every later anchor may have moved. */
const SHORT_FILE_LINES = 80;

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 10);

function show(lines: Line[], { from, to }: Span = { from: 0, to: lines.length }): string {
  const first = Math.max(0, from);
  return lines
    .slice(first, to)
    .map(({ text }, offset) => `${first + offset + 1}#${hashOf(text)}|${text}`)
    .join('\n');
}

export function withAnchors(source: string): string {
  return show(splitLines(source).lines);
}

/** Models often copy lines from `read` whole. */
export function withoutAnchors(text: string): string {
  return text
    .split('\n')
    .map((line) => line.replace(PASTED_ANCHOR, ''))
    .join('\n');
}

export function startsWithAnchor(text: string): boolean {
  return PASTED_ANCHOR.test(text);
}

function indexOf(anchor: string, lines: Line[]): number {
  const [, number, hash] = /^\s*(\d+)#([0-9a-f]{10})\s*(?:\||$)/.exec(anchor) ?? [];
  if (!hash) {
    throw new Error(
      `${JSON.stringify(clip(anchor, 80))} is not an anchor, so nothing was changed. Use read, and copy the part before the | of a line, such as 12#e3b0c44298.`,
    );
  }
  const index = Number(number) - 1;
  const line = lines[index];
  if (line && hashOf(line.text) === hash) return index;
  const near = Math.min(index, lines.length - 1);
  const now = show(lines, { from: near - CONTEXT_LINES, to: near + CONTEXT_LINES + 1 });
  throw new Error(
    `The anchor ${number}#${hash} is stale, so nothing was changed. The file there now reads:\n${now}`,
  );
}

/**
 * Replaces ranges of lines, all named by anchors into `source`. Throws unless every edit applies.
 * `view` holds fresh anchors for what changed.
 */
export function applyAnchoredEdits(source: string, edits: AnchoredEdit[]): { source: string; view: string } {
  const { bom, lines, ending } = splitLines(source);
  const spans = edits.map(({ start, end, text }) => {
    const [from, last] = [indexOf(start, lines), indexOf(end || start, lines)];
    if (last < from)
      throw new Error(`The end ${end} comes before the start ${start}, so nothing was changed.`);
    return { from, to: last + 1, text };
  });

  const pieces: Line[][] = [];
  const changed: Span[] = [];
  let kept = 0;
  let shift = 0;
  for (const { from, to, text } of inOrder(spans)) {
    const written = text === '' ? [] : splitLines(withoutAnchors(text)).lines;
    const lineEnding = lines[from]?.ending || ending;
    pieces.push(
      lines.slice(kept, from),
      written.map((line) => ({ text: line.text, ending: lineEnding })),
    );
    changed.push({ from: from + shift - CONTEXT_LINES, to: from + shift + written.length + CONTEXT_LINES });
    shift += written.length - (to - from);
    kept = to;
  }
  const result = [...pieces, lines.slice(kept)].flat();
  const unterminated = lines.at(-1)?.ending === '' ? result.length - 1 : -1;
  const edited =
    bom + result.map((line, at) => line.text + (at === unterminated ? '' : line.ending)).join('');

  const after = splitLines(edited).lines;
  if (after.length <= SHORT_FILE_LINES) return { source: edited, view: show(after) };
  const moved = shift === 0 ? [] : ['Later lines have moved: read the file for their anchors.'];
  return { source: edited, view: [...changed.map((span) => show(after, span)), ...moved].join('\n…\n') };
}
