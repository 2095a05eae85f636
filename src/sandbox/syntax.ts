import { parse } from '@babel/parser';
import type { Node, Program } from '@babel/types';

/** Throws a SyntaxError whose message ends in (line:column). */
export function parseModule(
  source: string,
  { typescript = false, functionBody = false }: { typescript?: boolean; functionBody?: boolean } = {},
): Program {
  return parse(source, {
    sourceType: 'module',
    allowReturnOutsideFunction: functionBody,
    attachComment: false,
    plugins: typescript ? ['typescript'] : [],
  }).program;
}

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && typeof (value as Node).type === 'string';
}

/** Visits parents before their children. Returning false skips a node's children. */
export function walk(
  node: Node,
  visit: (node: Node, parent: Node | null) => unknown,
  parent: Node | null = null,
): void {
  if (visit(node, parent) === false) return;
  for (const key in node) {
    const child: unknown = node[key as keyof Node];
    if (Array.isArray(child)) {
      for (const item of child) if (isNode(item)) walk(item, visit, node);
    } else if (isNode(child)) {
      walk(child, visit, node);
    }
  }
}

/** A parsed node's offsets, which Babel's types leave optional. */
export function rangeOf(node: Node): [start: number, end: number] {
  return [node.start as number, node.end as number];
}
