import type { Edit } from './edit.ts';
import { changeOperator, keepOnly, prefixed, wrap } from './rewrite.ts';
import { fills, isTest, type Site } from './sites.ts';

type Swaps = Record<string, readonly string[]>;

const BOUNDARY: Swaps = { '<': ['<='], '<=': ['<'], '>': ['>='], '>=': ['>'] };

const COMPARISON: Swaps = {
  '<': ['>'],
  '>': ['<'],
  '<=': ['>='],
  '>=': ['<='],
  '===': ['!=='],
  '!==': ['==='],
  '==': ['!='],
  '!=': ['=='],
};

const ARITHMETIC: Swaps = {
  '+': ['-', '*'],
  '-': ['+'],
  '*': ['/', '+'],
  '/': ['*', '%'],
  '%': ['/'],
  '**': ['*'],
  '<<': ['>>'],
  '>>': ['<<'],
  '>>>': ['>>'],
  '&': ['|'],
  '|': ['&'],
  '^': ['|'],
  '+=': ['-='],
  '-=': ['+='],
  '*=': ['/='],
  '/=': ['*='],
  '++': ['--'],
  '--': ['++'],
};

const LOGIC: Swaps = { '&&': ['||'], '||': ['&&'], '&&=': ['||='], '||=': ['&&='] };

/** The operator of a binary, logical, assignment or update expression. */
export function operatorOf({ node }: Site): string | null {
  return 'operator' in node && node.type !== 'UnaryExpression' ? node.operator : null;
}

const swapping =
  (swaps: Swaps) =>
  (site: Site): Edit[] =>
    (swaps[operatorOf(site) ?? ''] ?? []).map((operator) => changeOperator(site, operator));

export const boundaries = swapping(BOUNDARY);
export const comparisons = swapping(COMPARISON);
export const arithmetic = swapping(ARITHMETIC);
export const logic = swapping(LOGIC);

export function negatedConditions(site: Site): Edit[] {
  const { node, parent } = site;
  if (node.type === 'UnaryExpression' && node.operator === '!') {
    const isDoubled = parent?.node.type === 'UnaryExpression' && parent.node.operator === '!';
    return isDoubled || parent?.node.type === 'ExpressionStatement' ? [] : [keepOnly(site, node.argument)];
  }
  const isOperand = parent?.node.type === 'LogicalExpression' && parent.node.operator !== '??';
  const isCondition = isTest(site) || (isOperand && (isTest(parent) || fills(site, 'left')));
  return isCondition ? [wrap(site, prefixed('!'))] : [];
}
