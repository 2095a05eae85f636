import type { Node } from '@babel/types';
import { stripTypes } from '#sandbox/compile.ts';
import type { Splice } from '#faults/mutate/edit.ts';
import { parseModule, rangeOf, walk } from '#sandbox/syntax.ts';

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

/** Moves a number out of the range of any likely input. */
const FAR = 7_919;
/** A long text may hold a whole table, so it is changed in several places. */
const CHARS_PER_CHANGE = 8;

/** Changes to a literal that put it out of the way of any likely input. */
export function perturbations(script: string, node: Node): Splice[] {
  const [start, end] = rangeOf(node);
  if (node.type === 'NumericLiteral') return [{ start, end, text: String(node.value + FAR) }];
  const stop = node.type === 'RegExpLiteral' ? end - node.flags.length : end;
  const places = [...script.slice(start, stop).matchAll(/\\(?:u\{?\w{4}|x\w\w|.)|([\p{L}\d])/gu)].filter(
    ([, plain]) => plain,
  );
  if (places.length === 0 && node.type === 'StringLiteral' && node.value !== '')
    return [{ start: start + 1, end: start + 1, text: '~' }];
  return places
    .filter((_, at) => at % CHARS_PER_CHANGE === 0)
    .map(({ 0: old, index }) => {
      const [usual, spare] = /\d/.test(old) ? ['7', '8'] : ['q', 'z'];
      return { start: start + index, end: start + index + old.length, text: old === usual ? spare : usual };
    });
}
