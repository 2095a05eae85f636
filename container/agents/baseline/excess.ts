import type { Node } from '@babel/types';
import { quote, type Edit } from '#faults/mutate/edit.ts';
import { keepOnly } from '#faults/mutate/rewrite.ts';
import { fills, textOf, type Site } from '#faults/mutate/sites.ts';
import { rangeOf } from '#sandbox/syntax.ts';
import type { Repair } from './program.ts';

// Repairs for code that does too much.

function cut({ source, line }: Site, start: number, end: number): Edit {
  const description = `${quote(source.slice(start, end).trim())} was removed`;
  return { line, description, splices: [{ start, end, text: '' }] };
}

/** The parts that could each stand for the whole. */
function partsOf(node: Node): Node[] {
  switch (node.type) {
    case 'BinaryExpression':
    case 'LogicalExpression':
      return [node.left, node.right];
    case 'ConditionalExpression':
      return [node.consequent, node.alternate];
    case 'UnaryExpression':
      return [node.argument];
    case 'MemberExpression':
      return node.computed ? [node.object, node.property] : [node.object];
    case 'CallExpression':
    case 'NewExpression':
      return [...(node.callee.type === 'MemberExpression' ? [node.callee.object] : []), ...node.arguments];
    default:
      return [];
  }
}

/** A term, condition or call too many. */
export const excessOperation: Repair = (site) =>
  fills(site, 'callee') || site.parent?.node.type === 'ExpressionStatement'
    ? []
    : partsOf(site.node)
        .filter((part) => !/Function|Spread/.test(part.type))
        .map((part) => keepOnly(site, part));

/** An argument or element too many. */
export const excessItem: Repair = (site) => {
  const { parent, index, start, end } = site;
  const holder = parent?.node;
  const items =
    holder && ('arguments' in holder ? holder.arguments : 'elements' in holder && holder.elements);
  if (!parent || !items || !(items as unknown[]).includes(site.node)) return [];
  const next = parent.children[index + 1];
  if (next) return [cut(site, start, next.start)];
  return [cut(site, items.length > 1 ? (parent.children[index - 1] as Site).end : start, end)];
};

/** A branch that should always run, or an `else` that should not be one. */
export const excessBranching: Repair = (site) => {
  const { node, line, start, end } = site;
  if (node.type !== 'IfStatement') return [];
  const only = (branch: Node): Edit => ({
    line,
    description: `the test ${quote(textOf(site, node.test))} was removed`,
    splices: [{ start, end, text: textOf(site, branch) }],
  });
  if (!node.alternate) return [only(node.consequent)];
  const [, from] = rangeOf(node.consequent);
  const keyword = site.source.indexOf('else', from);
  return [only(node.consequent), only(node.alternate), cut(site, from, end), cut(site, keyword, keyword + 4)];
};

const LONGEST_TEXT = 40;

/** A stray character in a string or a regular expression. */
export const excessCharacter: Repair = (site) => {
  const { node, start } = site;
  const text = textOf(site);
  if (text.length > LONGEST_TEXT || (node.type !== 'StringLiteral' && node.type !== 'RegExpLiteral'))
    return [];
  return [...text.slice(1, node.type === 'StringLiteral' ? -1 : text.lastIndexOf('/')).matchAll(/\\?./gu)]
    .filter(([token]) => node.type === 'StringLiteral' || !'()[]'.includes(token))
    .map(({ 0: token, index }) => cut(site, start + 1 + index, start + 1 + index + token.length));
};
