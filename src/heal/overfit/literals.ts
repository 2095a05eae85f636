import type { Node } from '@babel/types';
import { transform } from 'sucrase';
import type { Value } from '#core/value.ts';
import { parseModule, walk } from '#sandbox/syntax.ts';
import { visitParts } from '../neighbours/traits.ts';
import type { Case } from '../verifier.ts';

/** The source as the sandbox reads it, and its literals. */
export function literalsOf(source: string): { script: string; literals: { node: Node; value: string }[] } {
  try {
    const script = transform(source, { transforms: ['typescript'], disableESTransforms: true }).code;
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

/**
 * Whether the task may itself be a table, such as the names of the months: the correct program
 * spells out every answer, and each disputed input has a number outside the fixtures' range.
 */
export function mayBeTable(correct: string, visible: Case[], disputed: Value[][]): boolean {
  const valid = visible.filter((fixture) => 'expect' in fixture);
  const numbersOf = (args: Value[]): [place: string, number: number][] => {
    const numbers: [string, number][] = [];
    args.forEach((arg, at) =>
      visitParts(arg, String(at), (part, place) => typeof part === 'number' && numbers.push([place, part])),
    );
    return numbers;
  };
  const ranges = new Map<string, [number, number]>();
  for (const [place, number] of valid.flatMap(({ args }) => numbersOf(args))) {
    const [least, most] = ranges.get(place) ?? [number, number];
    ranges.set(place, [Math.min(least, number), Math.max(most, number)]);
  }
  const isOutside = ([place, number]: [string, number]): boolean => {
    const [least, most] = ranges.get(place) ?? [number, number];
    return number < least || number > most;
  };
  if (!disputed.every((args) => numbersOf(args).some(isOutside))) return false;
  const spelled = new Set(literalsOf(correct).literals.map(({ value }) => value));
  return valid.every(({ expect }) => typeof expect !== 'object' && spelled.has(String(expect)));
}
