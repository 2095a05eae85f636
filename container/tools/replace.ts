import { clip } from '#core/text/describe.ts';
import { inOrder, splitLines, type Span } from './lines.ts';

export interface Replacement {
  find: string;
  replace: string;
}

/** Replaces texts that each occur exactly once in `source`. Throws unless every edit applies. */
export function applyReplacements(source: string, edits: Replacement[]): string {
  const { bom, lines, ending } = splitLines(source);
  const body = source.slice(bom.length);
  // The model sees and writes \n, so the search runs on that form and its offsets are mapped back.
  const plain = body.replaceAll('\r\n', '\n');
  const offsetInBody = (offset: number): number => {
    const linesBefore = plain.slice(0, offset).split('\n').length - 1;
    return offset + lines.slice(0, linesBefore).filter((line) => line.ending === '\r\n').length;
  };

  const spans = edits.map(({ find, replace }) => ({
    ...locate(plain, find.replaceAll('\r\n', '\n')),
    replace,
  }));
  let edited = bom;
  let kept = 0;
  for (const { from, to, replace } of inOrder(spans)) {
    edited += body.slice(kept, offsetInBody(from)) + replace.replace(/\r?\n/g, ending);
    kept = offsetInBody(to);
  }
  return edited + body.slice(kept);
}

function locate(text: string, find: string): Span {
  const from = text.indexOf(find);
  if (from >= 0 && from === text.lastIndexOf(find)) return { from, to: from + find.length };
  const [problem, fix] =
    from < 0
      ? ['is not in the file', 'Read the file, and copy the text exactly.']
      : ['occurs more than once', 'Include more of the text around it.'];
  throw new Error(`${JSON.stringify(clip(find, 200))} ${problem}, so nothing was changed. ${fix}`);
}
