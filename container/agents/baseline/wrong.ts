import type { BinaryExpression, LogicalExpression, Node } from '@babel/types';
import { became, quote, type Edit, type Splice } from '#faults/mutate/edit.ts';
import { numberAt, replaceWithString } from '#faults/mutate/literals.ts';
import { operatorOf } from '#faults/mutate/operators.ts';
import { BINDS, precedenceOf, slotPrecedence } from '#faults/mutate/precedence.ts';
import { changeOperator, replace, replaceWithNumber } from '#faults/mutate/rewrite.ts';
import { isName, textOf, type Site } from '#faults/mutate/sites.ts';
import { isInList } from '#faults/mutate/statements.ts';
import type { Repair } from './program.ts';

// Repairs for code that has all its parts, with one of them wrong or in the wrong place.

const OPERATOR_FAMILIES = [
  ['<', '<=', '>', '>=', '===', '!=='],
  ['<', '<=', '>', '>=', '==', '!='],
  ['+', '-', '*', '/', '%', '**'],
  ['&', '|', '^', '<<', '>>', '>>>'],
  ['=', '+=', '-=', '*=', '/=', '%='],
  ['??', '||', '&&'],
  ['==', '==='],
  ['!=', '!=='],
];

export const wrongOperator: Repair = (site) => {
  const operator = operatorOf(site) ?? '';
  const family = OPERATOR_FAMILIES.filter((row) => row.includes(operator));
  // One spelling of equality is enough for a comparison that has neither.
  const others = (/^[<>]=?$/.test(operator) ? family.slice(0, 1) : family).flat();
  return others.filter((other) => other !== operator).map((other) => changeOperator(site, other));
};

const TYPE_NAMES = ['string', 'number', 'boolean', 'object', 'undefined', 'function', 'bigint'];

export const wrongConstant: Repair = (site, { numbers, strings }) => {
  if (site.node.type === 'StringLiteral' && !isName(site)) {
    const namesType = site.parent?.children.some(
      ({ node }) => 'operator' in node && node.operator === 'typeof',
    );
    return (namesType ? TYPE_NAMES : strings).map((value) => replaceWithString(site, value));
  }
  const value = numberAt(site);
  if (typeof value === 'bigint') return [0n, 1n, 2n, -value].map((other) => replaceWithNumber(site, other));
  if (value === null) return [];
  const slips = [-value, value / 10, value * 2, Math.trunc(value / 2)];
  return [...numbers, ...slips].map((other) => replaceWithNumber(site, other));
};

const JUMPS: Record<string, string[]> = {
  BreakStatement: ['continue;'],
  ContinueStatement: ['break;'],
  ReturnStatement: ['continue;', 'break;'],
};

export const wrongKeyword: Repair = (site) => {
  const { node, line, start, end } = site;
  const change = (to: number, text: string): Edit => ({
    line,
    description: became(site.source.slice(start, to), text),
    splices: [{ start, end: to, text }],
  });
  if (node.type === 'IfStatement' && !node.alternate) return [change(start + 'if'.length, 'while')];
  if (node.type === 'WhileStatement') return [change(start + 'while'.length, 'if')];
  return (JUMPS[node.type] ?? []).map((text) => change(end, text));
};

function exchange(first: Site, second: Site): Edit {
  const put = (place: Site, other: Site): Splice => {
    const text = textOf(other);
    const holds = precedenceOf(other.node) >= slotPrecedence(place);
    return { start: place.start, end: place.end, text: holds ? text : `(${text})` };
  };
  return {
    line: first.line,
    description: `${quote(textOf(first))} and ${quote(textOf(second))} traded places`,
    splices: [put(first, second), put(second, first)],
  };
}

/** Operands, arguments, elements, branches or statements in the wrong order. */
export const wrongOrder: Repair = (site) => {
  const { node, parent, index } = site;
  const next = parent?.children[index + 1];
  if (!parent || !next) return [];
  const holder = parent.node;
  const isOrdered =
    (holder.type === 'BinaryExpression' && !/^(\*|[=!]==?)$/.test(holder.operator)) ||
    holder.type === 'ArrayExpression' ||
    holder.type === 'ArrayPattern' ||
    ('arguments' in holder && index > 0) ||
    ('consequent' in holder && holder.consequent === node) ||
    (isInList(site) && parent.parent !== null);
  return isOrdered ? [exchange(site, next)] : [];
};

/** A constant where a variable belongs, or the other way round, or an item mistaken for its index. */
export const wrongOperand: Repair = (site, program) => {
  const { node } = site;
  const isLiteral = numberAt(site) !== null || /^(String|Boolean)Literal$/.test(node.type);
  if (isName(site) || !(isLiteral || program.isValue(site))) return [];
  const shape = program.shapes.of(site);
  const texts = program.variables(site, shape);
  if (program.isValue(site, 'boolean') && shape !== 'unknown') texts.push('true', 'false');
  if (shape === 'number') {
    const sized = [...program.variables(site, 'list'), ...program.variables(site, 'string')];
    texts.push(...sized.map((name) => `${name}.length`));
    if (node.type === 'Identifier') texts.push(...sized.map((name) => `${name}[${node.name}]`));
  }
  const numbers = !isLiteral && program.isValue(site, 'number') ? [0, 1, 2] : [];
  return [
    ...[...new Set(texts)].map((text) => replace(site, text)),
    ...numbers.map((value) => replaceWithNumber(site, value)),
  ];
};

const isOperation = (node?: Node): node is BinaryExpression | LogicalExpression =>
  node?.type === 'BinaryExpression' || node?.type === 'LogicalExpression';

/** `a + b * c` for `(a + b) * c`, and the reverse. */
export const wrongGrouping: Repair = (site) => {
  const { node: inner, parent } = site;
  const outer = parent?.node;
  if (!parent || !isOperation(inner) || !isOperation(outer)) return [];
  const operand = (part: Node): string =>
    precedenceOf(part) < BINDS.unary ? `(${textOf(site, part)})` : textOf(site, part);
  const [left, right] = [operand(inner.left), operand(inner.right)];
  const text =
    outer.left === inner
      ? `${left} ${inner.operator} (${right} ${outer.operator} ${operand(outer.right)})`
      : `(${operand(outer.left)} ${outer.operator} ${left}) ${inner.operator} ${right}`;
  return [replace(parent, text, precedenceOf(inner))];
};
