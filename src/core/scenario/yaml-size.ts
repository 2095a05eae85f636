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

interface Size {
  values: number;
  chars: number;
  levels: number;
}

/**
 * Puts what each alias names in its place, so that it counts as its expansion. Nodes are shared and
 * not copied: nothing grows until the size is known. `inspect` sees each written node once.
 */
export function expandAliases(
  document: Document,
  inspect: (node: Node, isKey: boolean) => void,
  refuse: (message: string, node: Node) => never,
): void {
  const anchors = new Map<string, Node>();
  const sizes = new Map<Node, Size>();
  const total = { values: 0, chars: 0 };
  let deepest = 0;

  function count(node: Node, level: number, { values, chars, levels }: Size): void {
    total.values += values;
    total.chars += chars;
    deepest = Math.max(deepest, level + levels);
    const cause = isAlias(node) ? ', counting each alias as all that it stands for' : '';
    if (total.values > LIMITS.fileValues) refuse(TOO_MANY + cause, node);
    if (total.chars > LIMITS.requestBytes) refuse(TOO_LONG + cause, node);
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
    const before = { ...total, deepest };
    deepest = level;
    if (node.anchor) anchors.set(node.anchor, node);
    count(node, level, { values: 1, chars: isScalar(node) ? (node.source?.length ?? 0) : 0, levels: 0 });
    inspect(node, isKey);
    if (isCollection(node)) node.items = node.items.map((item) => expand(item, level + 1));
    if (node.anchor) {
      const [values, chars] = [total.values - before.values, total.chars - before.chars];
      sizes.set(node, { values, chars, levels: deepest - level });
    }
    deepest = Math.max(deepest, before.deepest);
    return node;
  }

  expand(document.contents, 0);
}
