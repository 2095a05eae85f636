import type { Node } from '@babel/types';
import { fills, type Site } from './sites.ts';

/** Binary operators, from the loosest to the tightest. */
const LEVELS = [
  ['??'],
  ['||'],
  ['&&'],
  ['|'],
  ['^'],
  ['&'],
  ['==', '!=', '===', '!=='],
  ['<', '<=', '>', '>=', 'in', 'instanceof'],
  ['<<', '>>', '>>>'],
  ['+', '-'],
  ['*', '/', '%'],
  ['**'],
];

/** How tightly an expression holds together. Binary operators lie between `conditional` and `unary`. */
export const BINDS = { sequence: 0, assignment: 1, conditional: 2, unary: 20, update: 21, atom: 22 } as const;

export function operatorPrecedence(operator: string): number {
  return BINDS.conditional + 1 + LEVELS.findIndex((level) => level.includes(operator));
}

export function precedenceOf(node: Node): number {
  switch (node.type) {
    case 'SequenceExpression':
      return BINDS.sequence;
    case 'AssignmentExpression':
    case 'ArrowFunctionExpression':
    case 'YieldExpression':
      return BINDS.assignment;
    case 'ConditionalExpression':
      return BINDS.conditional;
    case 'BinaryExpression':
    case 'LogicalExpression':
      return operatorPrecedence(node.operator);
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return operatorPrecedence('<');
    case 'UnaryExpression':
    case 'AwaitExpression':
    case 'TSTypeAssertion':
      return BINDS.unary;
    // A dot straight after a number would be read as a decimal point.
    case 'NumericLiteral':
    case 'UpdateExpression':
      return BINDS.update;
    default:
      return BINDS.atom;
  }
}

/** The least precedence that an operand needs to go without parentheses. */
export function operandPrecedence(operator: string, side: 'left' | 'right'): number {
  if (operator === '**') return side === 'left' ? BINDS.update : operatorPrecedence(operator);
  // The grammar forbids mixing ?? with && and ||.
  if (operator === '??') return operatorPrecedence('|');
  return operatorPrecedence(operator) + (side === 'left' ? 0 : 1);
}

/** The least precedence that an expression needs to stand where this one does. */
export function slotPrecedence(site: Site): number {
  if (site.node.extra?.parenthesized) return BINDS.sequence;
  const holder = site.parent?.node;
  switch (holder?.type) {
    case 'BinaryExpression':
    case 'LogicalExpression':
      return operandPrecedence(holder.operator, fills(site, 'left') ? 'left' : 'right');
    case 'ConditionalExpression':
      return fills(site, 'test') ? BINDS.conditional + 1 : BINDS.assignment;
    case 'UnaryExpression':
    case 'AwaitExpression':
    case 'TSTypeAssertion':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return BINDS.unary;
    case 'UpdateExpression':
    case 'TSNonNullExpression':
      return BINDS.atom;
    default:
      return fills(site, 'object', 'callee', 'tag', 'superClass') ? BINDS.atom : BINDS.assignment;
  }
}
