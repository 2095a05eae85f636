import { diffWordsWithSpace } from 'diff';
import { diffLines, type DiffLine } from '#core/text/diff.ts';
import { highlight, type Language, type Token } from './highlight.ts';

export type DiffRow = Omit<DiffLine, 'text'> & { tokens: Token[] };
type Range = [from: number, to: number];

/** Lines that differ by more are different lines, and marking their words would be noise. */
const MOST_WORD_EDITS = 16;

const textOf = (tokens: Token[]): string => tokens.map(({ text }) => text).join('');

function marked(tokens: Token[], ranges: Range[], mark: string): Token[] {
  let end = 0;
  return tokens.flatMap(({ text, classes }) => {
    const start = end;
    end += text.length;
    const cuts = [start, ...ranges.flat().filter((at) => at > start && at < end)];
    return cuts.map((at, index) => ({
      text: text.slice(at - start, (cuts[index + 1] ?? end) - start),
      classes: ranges.some(([from, to]) => at >= from && at < to) ? `${classes} ${mark}` : classes,
    }));
  });
}

/** The two lines, with the words marked that only one of them has. */
export function markWords(removed: Token[], added: Token[]): [Token[], Token[]] {
  const changes =
    diffWordsWithSpace(textOf(removed), textOf(added), { maxEditLength: MOST_WORD_EDITS }) ?? [];
  const rangesOf = (side: 'added' | 'removed'): Range[] => {
    let at = 0;
    return changes
      .filter((change) => change[side] || !(change.added || change.removed))
      .flatMap((change): Range[] => {
        const range: Range = [at, (at += change.value.length)];
        return change[side] ? [range] : [];
      });
  };
  return [
    marked(removed, rangesOf('removed'), 'bg-bad-mark'),
    marked(added, rangesOf('added'), 'bg-good-mark'),
  ];
}

/** A highlighted diff, in which a line that replaces another has its changed words marked. */
export function highlightDiff(before: string, after: string, language: Language, context: number): DiffRow[] {
  const [old, current] = [highlight(before, language), highlight(after, language)];
  const rows = diffLines(before, after, context).map(({ change, line }) => ({
    change,
    line,
    tokens: change === 'gap' ? [] : ((change === 'removed' ? old : current)[line - 1] ?? []),
  }));
  const shape = rows.map(({ change }) => change[0]).join('');
  for (const { index, 1: removed = '', 2: added = '' } of shape.matchAll(/(r+)(a*)/g)) {
    if (removed.length !== added.length) continue;
    for (let row = index; row < index + removed.length; row++) {
      const [was, is] = [rows[row], rows[row + removed.length]] as [DiffRow, DiffRow];
      [was.tokens, is.tokens] = markWords(was.tokens, is.tokens);
    }
  }
  return rows;
}
