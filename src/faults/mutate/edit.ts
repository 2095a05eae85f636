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

const QUOTED_CHARS = 40;
/** How much of what two long quotes have in common stays in front of their difference. */
const LEAD_CHARS = 16;

/** Code on one short line, for a description. */
export function quote(code: string): string {
  const line = code.slice(0, 200).replace(/\s+/g, ' ');
  return `\`${line.length > QUOTED_CHARS ? `${line.slice(0, QUOTED_CHARS - 1).toWellFormed()}…` : line}\``;
}

export function became(before: string, after: string): string {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const cut = Math.max(before.length, after.length) > QUOTED_CHARS ? same - LEAD_CHARS : 0;
  const [from, to] = [before, after].map((code) =>
    quote(cut > 1 ? `…${code.slice(cut).toWellFormed()}` : code),
  );
  return `${from} became ${to}`;
}
