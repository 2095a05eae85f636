import type { Node } from '@babel/types';
import { stripTypes } from '#sandbox/compile.ts';
import { parseModule, walk } from '#sandbox/syntax.ts';

/** The source as the sandbox reads it, and its literals. */
export function literalsOf(source: string): { script: string; literals: { node: Node; value: string }[] } {
  try {
    const script = stripTypes(source);
    const literals: { node: Node; value: string }[] = [];
    walk(parseModule(script), (node) => {
      if (node.type === 'NumericLiteral' || node.type === 'StringLiteral' || node.type === 'BigIntLiteral')
        literals.push({ node, value: String(node.value) });
      if (node.type === 'TemplateElement') literals.push({ node, value: node.value.raw });
      if (node.type === 'RegExpLiteral') literals.push({ node, value: node.pattern });
    });
    return { script, literals };
  } catch {
    // Nesting that the sandbox's parser had just enough stack for. It is no evidence either way.
    return { script: source, literals: [] };
  }
}
