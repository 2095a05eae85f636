import type { Node } from '@babel/types';
import { diffArrays } from 'diff';
import { stripTypes } from '#sandbox/compile.ts';
import { parseModule, walk } from '#sandbox/syntax.ts';

/** How a repair stands to the code that it repairs. Types, comments and layout make no difference. */
export interface SourceChange {
  /**
   * `none` is the code from before the fault. An `edit` keeps nearly all of that code or of the
   * faulted code, a `rework` keeps most of it, and a `rewrite` less.
   */
  size: 'none' | 'edit' | 'rework' | 'rewrite';
  /** The lines on which each of the two differs from the other. */
  lines: Record<'correct' | 'repair', number[]>;
}

interface Token {
  text: string;
  line: number;
}

/** Shares of the old code's tokens. */
const KEPT = { edit: 0.88, rework: 0.7 };
/** So few tokens are an edit even of the shortest function. */
const FEW_TOKENS = 6;
/** Bounds the time that a diff takes. */
const MOST_CHANGED_TOKENS = 500;
const LAYOUT = new Set(['start', 'end', 'loc', 'extra']);

/** What a node holds besides its children and its place. */
function textOf(node: Node): string {
  if (node.type === 'TemplateElement') return `\`${node.value.raw}`;
  const own = Object.entries(node).filter(([key, value]) => !LAYOUT.has(key) && typeof value !== 'object');
  return own.map(([, value]) => String(value)).join(' ');
}

function read(source: string): { tokens: Token[]; tree: string } {
  try {
    const program = parseModule(stripTypes(source));
    const tokens: Token[] = [];
    walk(program, (node) => void tokens.push({ text: textOf(node), line: node.loc?.start.line ?? 1 }));
    const tree = JSON.stringify(program, (key, value: unknown) =>
      LAYOUT.has(key) ? undefined : typeof value === 'bigint' ? String(value) : value,
    );
    return { tokens, tree };
  } catch {
    // A fault need not parse, and nesting may be too deep for this stack.
    return { tokens: [], tree: source };
  }
}

function diff(old: Token[], fresh: Token[]): Record<'removed' | 'added', Token[]> {
  const parts = diffArrays(old, fresh, {
    comparator: (a, b) => a.text === b.text,
    maxEditLength: MOST_CHANGED_TOKENS,
  });
  if (!parts) return { removed: old, added: fresh };
  const tokensOf = (kind: 'removed' | 'added'): Token[] =>
    parts.flatMap((part) => (part[kind] ? part.value : []));
  return { removed: tokensOf('removed'), added: tokensOf('added') };
}

function sizeOf(old: Token[], { removed, added }: ReturnType<typeof diff>): SourceChange['size'] {
  const kept = old.length > 0 ? 1 - removed.length / old.length : 0;
  if (kept >= KEPT.edit || removed.length + added.length <= FEW_TOKENS) return 'edit';
  return kept >= KEPT.rework ? 'rework' : 'rewrite';
}

export function changeOf(repair: string, correct: string, faulted: string): SourceChange {
  const unchanged: SourceChange = { size: 'none', lines: { correct: [], repair: [] } };
  if (repair.trim() === correct.trim()) return unchanged;
  const [after, before] = [read(repair), read(correct)];
  if (after.tree === before.tree) return unchanged;

  const { removed, added } = diff(before.tokens, after.tokens);
  const broken = read(faulted).tokens;
  const sizes = [sizeOf(before.tokens, { removed, added }), sizeOf(broken, diff(broken, after.tokens))];
  const linesOf = (tokens: Token[]): number[] => [...new Set(tokens.map(({ line }) => line))];
  return {
    size: (['edit', 'rework'] as const).find((size) => sizes.includes(size)) ?? 'rewrite',
    lines: { correct: linesOf(removed), repair: linesOf(added) },
  };
}
