import type { Node } from '@babel/types';
import { rangeOf } from '#sandbox/syntax.ts';
import { became, insert, type Edit, type Splice } from './edit.ts';
import { BINDS, operandPrecedence, operatorPrecedence, precedenceOf, slotPrecedence } from './precedence.ts';
import { textOf, type Site } from './sites.ts';
import { isInList } from './statements.ts';

// Each function here changes one expression, and adds the parentheses that keep the rest as it was.

function opensStatement(site: Site): boolean {
  let outer = site;
  while (outer.parent?.start === site.start && outer.node.type !== 'ExpressionStatement')
    outer = outer.parent;
  return outer.node.type === 'ExpressionStatement' && isInList(outer);
}

function fitted(site: Site, precedence: number, description: string, inner: Splice[]): Edit {
  const { start, end, line, parent } = site;
  const splices =
    precedence < slotPrecedence(site) ? [insert(start, '('), ...inner, insert(end, ')')] : inner;
  const [first] = splices;
  if (parent?.node.type === 'ObjectProperty' && parent.node.shorthand) {
    splices.unshift(insert(start, `${textOf(site)}: `));
  } else if (first?.start === start && /^[([`+-]/.test(first.text) && opensStatement(site)) {
    // Without semicolons, this would continue the statement before it.
    splices.unshift(insert(start, ';'));
  }
  return { line, description, splices };
}

/** Puts other code, which holds together as tightly as `precedence`, in the expression's place. */
export function replace(site: Site, text: string, precedence: number = BINDS.atom): Edit {
  return fitted(site, precedence, became(textOf(site), text), [{ start: site.start, end: site.end, text }]);
}

export function replaceWithNumber(site: Site, value: number | bigint): Edit {
  const text = typeof value === 'bigint' ? `${value}n` : String(value);
  return replace(site, text, value < 0 ? BINDS.unary : BINDS.update);
}

/** Code around an expression. `needs` is the precedence of its gap, and `binds` its own. */
export interface Wrapper {
  before?: string;
  after?: string;
  needs: number;
  binds: number;
}

export const prefixed = (operator: string): Wrapper => ({
  before: operator,
  needs: BINDS.unary,
  binds: BINDS.unary,
});

export const followedBy = (operator: string, operand: string): Wrapper => ({
  after: ` ${operator} ${operand}`,
  needs: operandPrecedence(operator, 'left'),
  binds: operatorPrecedence(operator),
});

export function wrap(site: Site, { before = '', after = '', needs, binds }: Wrapper): Edit {
  const [open, close] = precedenceOf(site.node) < needs ? [`${before}(`, `)${after}`] : [before, after];
  const text = textOf(site).slice(0, 200);
  const splices = [insert(site.start, open), insert(site.end, close)].filter((splice) => splice.text);
  return fitted(site, binds, became(text, open + text + close), splices);
}

/** Leaves only one part of the expression. */
export function keepOnly(site: Site, part: Node): Edit {
  const [start, end] = rangeOf(part);
  return fitted(site, precedenceOf(part), became(textOf(site), textOf(site, part)), [
    { start: site.start, end: start, text: '' },
    { start: end, end: site.end, text: '' },
  ]);
}

const GAP = /(?:[\s)]|\/\*[^]*?\*\/|\/\/.*)*/y;

/** Where the operator that follows an operand starts. */
function operatorAfter(source: string, operand: Node): number {
  GAP.lastIndex = rangeOf(operand)[1];
  GAP.test(source);
  return GAP.lastIndex;
}

/** For a binary, logical, assignment or update expression. */
export function changeOperator(site: Site, operator: string): Edit {
  const { node, source } = site;
  if (!('operator' in node) || node.type === 'TSTypeOperator')
    throw new TypeError(`${node.type} has no operator`);
  const first = 'left' in node ? node.left : node.argument;
  const start = 'prefix' in node && node.prefix ? site.start : operatorAfter(source, first);
  const splices = [{ start, end: start + node.operator.length, text: operator }];
  const description = became(node.operator, operator);
  if (node.type !== 'BinaryExpression' && node.type !== 'LogicalExpression') {
    return { line: site.line, description, splices };
  }
  const parentheses = (side: 'left' | 'right'): Splice[] => {
    const operand = node[side];
    const holds = operand.extra?.parenthesized || precedenceOf(operand) >= operandPrecedence(operator, side);
    const [from, to] = rangeOf(operand);
    return holds ? [] : [insert(from, '('), insert(to, ')')];
  };
  return fitted(site, operatorPrecedence(operator), description, [
    ...parentheses('left'),
    ...splices,
    ...parentheses('right'),
  ]);
}
