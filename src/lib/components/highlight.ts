import { classHighlighter, highlightCode } from '@lezer/highlight';
import { parser } from '@lezer/javascript';
import { inert } from '#core/text/describe.ts';

/** `javascript` includes TypeScript. */
export type Language = 'javascript' | 'json' | 'text';

export interface Token {
  text: string;
  classes: string;
}

/** A longer text is shown whole but plain: its tokens would make the page slow. */
const MOST_HIGHLIGHTED_CHARS = 60_000;

export function plain(text: string): Token[] {
  return [{ text: inert(text), classes: '' }];
}

/** Each line's tokens. Control and direction characters become escapes, so that code reads as it runs. */
export function highlight(source: string, language: Language): Token[][] {
  const text = inert(source);
  if (language === 'text' || text.length > MOST_HIGHLIGHTED_CHARS) return text.split('\n').map(plain);
  const tree = parser
    .configure(language === 'json' ? { top: 'SingleExpression' } : { dialect: 'ts' })
    .parse(text);
  const lines: Token[][] = [[]];
  highlightCode(
    text,
    tree,
    classHighlighter,
    (piece, classes) => lines.at(-1)?.push({ text: piece, classes }),
    () => lines.push([]),
  );
  return lines;
}
