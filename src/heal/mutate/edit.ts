/** Puts `text` in the place of the characters from `start` to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** A change to a source. It holds only what differs, so that thousands of them stay small. */
export interface Edit {
  line: number;
  description: string;
  /** In source order, and never overlapping. */
  splices: Splice[];
}

export const insert = (at: number, text: string): Splice => ({ start: at, end: at, text });

/** Two characters that would read as one token, or open a comment, if they touched. */
const FUSING = /^(?:[\p{ID_Continue}$]{2}|\+\+|--|\/[/*])$/u;

export function applySplices(source: string, splices: readonly Splice[]): string {
  const pieces: string[] = [];
  let position = 0;
  for (const { start, end, text } of splices) {
    pieces.push(source.slice(position, start), text);
    position = end;
  }
  pieces.push(source.slice(position));
  return pieces
    .filter(Boolean)
    .map((piece, index, all) =>
      FUSING.test(`${all[index - 1]?.at(-1) ?? ''}${piece[0]}`) ? ` ${piece}` : piece,
    )
    .join('');
}

/** Code on one short line, for a description. */
export function quote(code: string): string {
  const line = code.slice(0, 200).replace(/\s+/g, ' ');
  return `\`${line.length > 40 ? `${line.slice(0, 39).toWellFormed()}…` : line}\``;
}

export function became(before: string, after: string): string {
  return `${quote(before)} became ${quote(after)}`;
}
