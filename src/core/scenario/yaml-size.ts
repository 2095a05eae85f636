import { CST, isAlias, isCollection, isNode, isPair, isScalar, Lexer, type Document, type Node } from 'yaml';
import { LIMITS } from '../limits.ts';
import { showCount } from '../text/figures.ts';

export const TOO_MANY = `holds more than ${showCount(LIMITS.fileValues)} keys and values`;
export const TOO_DEEP = `is nested more than ${LIMITS.valueDepth} levels deep`;
const TOO_LONG = `holds more than ${showCount(LIMITS.requestBytes)} characters`;

/** A value's own levels, each of which may be inside a tag, and those of the file around it. */
const MOST_LEVELS = 3 * LIMITS.valueDepth + 10;

/** Parsing takes a kilobyte for each token, so they are counted first, and no kind may pass the limit. */
export function hasTooManyTokens(yaml: string): boolean {
  if (yaml.length <= LIMITS.fileValues) return false;
  const counts = new Map<string, number>();
  for (const token of new Lexer().lex(yaml)) {
    const type = CST.tokenType(token);
    if (type === null || type === 'space') continue;
    const kind = /scalar|start|alias/.test(type) ? 'value' : type;
    const count = (counts.get(kind) ?? 0) + 1;
    if (count > LIMITS.fileValues) return true;
    counts.set(kind, count);
  }
  return false;
}

/** Roughly what a node would take in JSON, without the nodes inside it. */
const charsOf = (node: Node): number => (isScalar(node) ? Math.max(node.source?.length ?? 0, 2) : 3);

interface Size {
  chars: number;
  levels: number;
}

/**
 * Puts what each alias names in its place, so that it counts as its expansion. Nodes are shared and
 * not copied: nothing grows until the size is known. `inspect` sees each written node
 * once, and gives the node to keep in its place.
 */
export function expandAliases(
  document: Document,
  inspect: (node: Node, isKey: boolean) => Node,
  refuse: (message: string, node: Node) => never,
): void {
  const anchors = new Map<string, Node>();
  const sizes = new Map<Node, Size>();
  let [total, deepest] = [0, 0];

  function count(node: Node, level: number, { chars, levels }: Size): void {
    total += chars;
    deepest = Math.max(deepest, level + levels);
    const cause = isAlias(node) ? ', counting each alias as all that it stands for' : '';
    if (total > LIMITS.requestBytes) refuse(TOO_LONG + cause, node);
    if (deepest > MOST_LEVELS) refuse(TOO_DEEP + cause, node);
  }

  function expand(node: unknown, level: number, isKey = false): unknown {
    if (isPair(node)) {
      node.key = expand(node.key, level, true);
      node.value = expand(node.value, level);
    }
    if (!isNode(node)) return node;
    if (isAlias(node)) {
      const named = anchors.get(node.source) ?? refuse(`the alias *${node.source} follows no anchor`, node);
      count(node, level, sizes.get(named) ?? refuse(`the alias *${node.source} is inside itself`, node));
      return named;
    }
    const before = { total, deepest };
    deepest = level;
    const kept = inspect(node, isKey);
    if (node.anchor) anchors.set(node.anchor, kept);
    count(node, level, { chars: charsOf(kept), levels: 0 });
    if (isCollection(kept)) kept.items = kept.items.map((item) => expand(item, level + 1));
    if (node.anchor) sizes.set(kept, { chars: total - before.total, levels: deepest - level });
    deepest = Math.max(deepest, before.deepest);
    return kept;
  }

  document.contents = expand(document.contents, 0) as Node | null;
}
