import type { Node } from '@babel/types';
import type { Edit } from './edit.ts';
import { followedBy, keepOnly, replace, replaceWithNumber, wrap } from './rewrite.ts';
import { fills, isName, isTarget, propertyName, textOf, type Site } from './sites.ts';

/** Parts of a regular expression that are mistaken for each other. Every swap leaves it valid. */
const PATTERN_SWAPS: Record<string, string> = {
  '+': '*',
  '*': '+',
  '\\s': '\\S',
  '\\S': '\\s',
  '\\d': '\\D',
  '\\D': '\\d',
  '\\w': '\\W',
  '\\W': '\\w',
};
/** An escape, a whole character class, or one character. */
const PATTERN_TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|./g;

const isNegation = (node?: Node): boolean => node?.type === 'UnaryExpression' && node.operator === '-';

/** The value of a number as it is written, with its minus sign. */
export function numberAt(site: Site): number | bigint | null {
  if (isName(site) || isNegation(site.parent?.node)) return null;
  const { node } = site;
  const digits = node.type === 'UnaryExpression' && isNegation(node) ? node.argument : node;
  if (digits.type !== 'NumericLiteral' && digits.type !== 'BigIntLiteral') return null;
  const value = digits.type === 'NumericLiteral' ? digits.value : BigInt(digits.value);
  return digits === node ? value : -value;
}

/** A string literal in the same quotes as the one at the site. */
export function replaceWithString(site: Site, value: string): Edit {
  const doubled = JSON.stringify(value);
  const useSingle = textOf(site).startsWith("'") && !/['"]/.test(value);
  return replace(site, useSingle ? `'${doubled.slice(1, -1)}'` : doubled);
}

/** `x` in `x + 1` or `x - 1`. */
function adjustedBy1(node?: Node): Node | null {
  const isSum = node?.type === 'BinaryExpression' && (node.operator === '+' || node.operator === '-');
  return isSum && node.right.type === 'NumericLiteral' && node.right.value === 1 ? node.left : null;
}

export function offByOne(site: Site): Edit[] {
  const { node, parent } = site;
  const adjusted = adjustedBy1(node);
  if (adjusted) return [keepOnly(site, adjusted)];
  const isInAdjustment = adjustedBy1(parent?.node) !== null;
  const value = numberAt(site);
  if (typeof value === 'bigint') return [value + 1n, value - 1n].map((near) => replaceWithNumber(site, near));
  if (value !== null) {
    if (!Number.isSafeInteger(value)) return [];
    const nearby = isInAdjustment && fills(site, 'right') ? [value + 1] : [value + 1, value - 1];
    return nearby.map((near) => replaceWithNumber(site, near));
  }
  const isIndex = fills(site, 'property') && !isName(site) && !node.type.endsWith('Literal');
  const isCount = ['length', 'size'].includes(propertyName(node) ?? '') && !isTarget(site);
  if (isInAdjustment || !(isIndex || isCount) || isNegation(node)) return [];
  return ['+', '-'].map((operator) => wrap(site, followedBy(operator, '1')));
}

function patternEdits(site: Site, pattern: string, flags: string): Edit[] {
  const swaps = [...pattern.matchAll(PATTERN_TOKEN)].flatMap(({ 0: token, index }) => {
    const text = PATTERN_SWAPS[token];
    return text ? [{ token, text, start: site.start + 1 + index }] : [];
  });
  return [
    ...swaps.map(({ token, text, start }) => ({
      line: site.line,
      description: `\`${token}\` became \`${text}\` in a regular expression`,
      splices: [{ start, end: start + token.length, text }],
    })),
    ...['g', 'i'].map((flag) =>
      replace(site, `/${pattern}/${flags.includes(flag) ? flags.replace(flag, '') : flags + flag}`),
    ),
  ];
}

export function constants(site: Site): Edit[] {
  const { node } = site;
  if (isName(site)) return [];
  if (node.type === 'BooleanLiteral') return [replace(site, String(!node.value))];
  if (node.type === 'StringLiteral') return [replaceWithString(site, node.value === '' ? ' ' : '')];
  if (node.type === 'RegExpLiteral') return patternEdits(site, node.pattern, node.flags);
  const value = numberAt(site);
  if (value === null) return [];
  const others = typeof value === 'bigint' ? [0n, value * 10n] : [0, Number((value * 10).toPrecision(15))];
  // A change by one is a kind of its own.
  return others
    .filter((other) => other !== value && Math.abs(Number(other) - Number(value)) !== 1)
    .map((other) => replaceWithNumber(site, other));
}
