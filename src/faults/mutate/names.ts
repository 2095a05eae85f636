import { became, type Edit } from './edit.ts';
import { replace } from './rewrite.ts';
import type { Scopes } from './scope.ts';
import { fills, isName, isTarget, type Site } from './sites.ts';

/** Methods that are mistaken for the others in their row. */
const RELATED_METHODS = [
  ['min', 'max'],
  ['floor', 'ceil', 'round', 'trunc'],
  ['sin', 'cos'],
  ['asin', 'acos'],
  ['sqrt', 'cbrt'],
  ['log', 'log2', 'log10'],
  ['push', 'unshift'],
  ['pop', 'shift'],
  ['some', 'every'],
  ['map', 'filter'],
  ['map', 'flatMap'],
  ['find', 'findLast', 'findIndex'],
  ['findIndex', 'findLastIndex'],
  ['indexOf', 'lastIndexOf'],
  ['reduce', 'reduceRight'],
  ['sort', 'reverse'],
  ['toSorted', 'toReversed'],
  ['slice', 'splice'],
  ['slice', 'substring', 'substr'],
  ['startsWith', 'endsWith', 'includes'],
  ['toLowerCase', 'toUpperCase'],
  ['trim', 'trimStart', 'trimEnd'],
  ['padStart', 'padEnd'],
  ['replace', 'replaceAll'],
  ['charAt', 'charCodeAt'],
  ['toFixed', 'toPrecision'],
  ['isInteger', 'isFinite', 'isNaN'],
  ['keys', 'values', 'entries'],
  ['has', 'get'],
  ['add', 'delete'],
  ['all', 'race', 'allSettled'],
  ['getDate', 'getDay'],
  ['getUTCDate', 'getUTCDay'],
  ['setUTCDate', 'setUTCMonth'],
];

export function swappedMethods(site: Site): Edit[] {
  const { node, parent, line, start, end } = site;
  if (node.type !== 'Identifier' || !isName(site) || !parent || !fills(parent, 'callee')) return [];
  return RELATED_METHODS.filter((row) => row.includes(node.name))
    .flat()
    .filter((name) => name !== node.name)
    .map((text) => ({ line, description: became(node.name, text), splices: [{ start, end, text }] }));
}

export function swappedVariables(site: Site, scopes: Scopes): Edit[] {
  const used = scopes.usedAt(site);
  // In `{ a = 1 } = object`, one word is both the property and the variable.
  const holder = site.parent?.node.type === 'AssignmentPattern' ? site.parent.parent?.node : undefined;
  if (!used || (holder?.type === 'ObjectProperty' && holder.shorthand && fills(site, 'left'))) return [];
  return scopes
    .nearby(site, used.callable ? 'callables' : 'values')
    .filter((variable) => variable !== used && (variable.mutable || !isTarget(site)))
    .map(({ name }) => replace(site, name));
}
