import { quote, type Edit } from './edit.ts';
import { textOf, type Site } from './sites.ts';

const LISTS = new Set(['Program', 'BlockStatement', 'StaticBlock', 'SwitchCase']);

/** Whether a statement stands among others, and not alone as the body of an `if` or a loop. */
export function isInList({ parent }: Site): boolean {
  return parent !== null && LISTS.has(parent.node.type);
}

/** A statement that does something. Declarations are not among them: the code after one needs it. */
export function isAction({ node }: Site): boolean {
  return node.type.endsWith('Statement') && node.type !== 'BlockStatement' && node.type !== 'EmptyStatement';
}

/** The blanks before a site that is first on its line, else null. */
export function indentOf({ source, start }: Site): string | null {
  let at = start;
  while (source[at - 1] === ' ' || source[at - 1] === '\t') at--;
  return at === 0 || source[at - 1] === '\n' ? source.slice(at, start) : null;
}

const REST_OF_LINE = /[ \t]*\r?\n/y;

export function dropStatement(site: Site): Edit {
  const { source, start, end, line, parent, index } = site;
  const edit = (from: number, to: number, text: string): Edit => ({
    line,
    description: `${quote(textOf(site))} was removed`,
    splices: [{ start: from, end: to, text }],
  });
  if (!isInList(site)) return edit(start, end, '{}');
  // Without semicolons, the next statement could continue the one before.
  const next = parent?.children[index + 1];
  if (next && '([`+-/<'.includes(source.charAt(next.start))) return edit(start, end, ';');
  const indent = indentOf(site);
  REST_OF_LINE.lastIndex = end;
  return indent !== null && REST_OF_LINE.test(source)
    ? edit(start - indent.length, REST_OF_LINE.lastIndex, '')
    : edit(start, end, '');
}

export function droppedStatements(site: Site): Edit[] {
  if (!isAction(site)) return [];
  // Dropping either of two equal neighbours leaves the same program.
  const previous = isInList(site) ? site.parent?.children[site.index - 1] : undefined;
  return previous && textOf(previous) === textOf(site) ? [] : [dropStatement(site)];
}
