const BOM = '\uFEFF';

export interface Line {
  text: string;
  /** Empty on a last line that has no line break. */
  ending: string;
}

/** A file taken apart so that it can be put back byte for byte. */
export interface Lines {
  bom: string;
  lines: Line[];
  /** The ending for new lines: the one that the file starts with. */
  ending: string;
}

export function splitLines(source: string): Lines {
  const bom = source.startsWith(BOM) ? BOM : '';
  const parts = source.slice(bom.length).split(/(\r?\n)/);
  const lines = parts.flatMap((text, at) => (at % 2 === 0 ? [{ text, ending: parts[at + 1] ?? '' }] : []));
  // An empty file keeps its one empty line, so that there is an anchor to edit.
  if (lines.length > 1 && lines.at(-1)?.text === '') lines.pop();
  return { bom, lines, ending: parts[1] ?? '\n' };
}

export interface Span {
  from: number;
  /** Exclusive. */
  to: number;
}

/** A batch's edits in file order. Throws if two touch the same text. */
export function inOrder<Edit extends Span>(edits: Edit[]): Edit[] {
  const sorted = edits.toSorted((a, b) => a.from - b.from);
  if (sorted.some(({ from }, at) => from < (sorted[at - 1]?.to ?? 0))) {
    throw new Error('Two edits overlap, so nothing was changed. Merge them into one.');
  }
  return sorted;
}
