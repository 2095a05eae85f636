import { withoutThinking } from '#core/agent/thinking.ts';

/**
 * The new file in a reply, or null if it has none. Small models also quote the old code, and add
 * examples, so it is the last block that best looks like the module.
 */
export async function fileIn(reply: string, exportName: string): Promise<string | null> {
  const { marked } = await import('marked');
  const blocks: string[] = [];
  // Small models open a fence at the end of a sentence, where Markdown does not see it.
  const text = withoutThinking(reply).replace(/(?<=[:.]) *(?=```\w+\r?\n)/g, '\n');
  marked.walkTokens(marked.lexer(text), (token) => {
    if (token.type === 'code' && token.codeBlockStyle !== 'indented') blocks.push(token.text);
  });
  const name = exportName.replaceAll('$', '\\$');
  const declares = new RegExp(`(function\\W*|(const|let|var)\\s+|\\bas\\s+)${name}(?![\\w$])`);
  const declaring = blocks.filter((block) => declares.test(block));
  const best = declaring.findLast((block) => /\bexport\b/.test(block)) ?? declaring.at(-1) ?? blocks.at(-1);
  return best === undefined ? null : `${best}\n`;
}
