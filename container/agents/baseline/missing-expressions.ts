import { applySplices, insert, type Edit } from '#faults/mutate/edit.ts';
import { MUTATIONS } from '#faults/mutate/index.ts';
import { BINDS } from '#faults/mutate/precedence.ts';
import { followedBy, prefixed, wrap, type Wrapper } from '#faults/mutate/rewrite.ts';
import { fills, isTest, propertyName, textOf, type Site } from '#faults/mutate/sites.ts';
import type { Program, Repair } from './program.ts';
import type { Shape } from './shapes.ts';
import { wrongConstant } from './wrong.ts';

// Repairs for an expression that lacks a part.

const passedTo = (name: string): Wrapper => ({
  before: `${name}(`,
  after: ')',
  needs: BINDS.assignment,
  binds: BINDS.atom,
});
const chained = (after: string): Wrapper => ({ after, needs: BINDS.atom, binds: BINDS.atom });

/** The conversions and normalisations that are most often forgotten. */
const FORGOTTEN: [Shape, Wrapper[]][] = [
  ['number', ['Math.abs', 'Math.floor', 'Math.ceil', 'Math.round'].map(passedTo)],
  ['string', ['.toLowerCase()', '.toUpperCase()', '.trim()'].map(chained)],
  ['string', [passedTo('Number')]],
  ['list', ['.sort((a, b) => a - b)', '.sort()', '.reverse()', '.slice()', '.filter(Boolean)'].map(chained)],
  ['list', [chained('.length'), { ...passedTo('[...new Set'), after: ')]' }]],
  ['boolean', [prefixed('!')]],
];

export const missingCall: Repair = (site, program) => {
  if (!program.isValue(site)) return [];
  const helpers = program.scopes.nearby(site, 'callables').filter((helper) => !encloses(helper.site, site));
  return [
    ...FORGOTTEN.flatMap(([shape, wrappers]) => (program.isValue(site, shape) ? wrappers : [])),
    ...helpers.map(({ name }) => passedTo(name)),
  ].map((wrapper) => wrap(site, wrapper));
};

/** Whether the site lies in the declaration that this name belongs to. */
function encloses({ parent }: Site, site: Site): boolean {
  return parent !== null && parent.start <= site.start && site.end <= parent.end;
}

/** Arguments that a method works without, but then does something else. */
const OPTIONAL_ARGUMENTS: [method: string, position: number, texts: string[]][] = [
  ['sort', 0, ['(a, b) => a - b', '(a, b) => b - a']],
  ['join', 0, ["''", "' '"]],
  ['split', 0, ["''", "' '"]],
  ['reduce', 1, ['0', '1', "''"]],
  ['slice', 1, ['-1']],
  ['splice', 1, ['1']],
  ['toString', 0, ['2', '16']],
];

export const missingArgument: Repair = (site) => {
  const { node, line, end, children } = site;
  if (node.type !== 'CallExpression') return [];
  const [name, position] = [propertyName(node.callee), node.arguments.length];
  const texts = OPTIONAL_ARGUMENTS.find(([method, at]) => method === name && at === position)?.[2] ?? [];
  return texts.map((text) => ({
    line,
    description: `\`${name}\` got the argument \`${text}\``,
    splices: [position === 0 ? insert(end - 1, text) : insert((children.at(-1) as Site).end, `, ${text}`)],
  }));
};

export const missingOffset: Repair = (site, program) =>
  program.isValue(site, 'number') ? ['+', '-'].map((operator) => wrap(site, followedBy(operator, '1'))) : [];

export const missingTerm: Repair = (site, program) => {
  if (!program.isValue(site, 'number')) return [];
  const variables = program.variables(site, 'number');
  return [
    prefixed('-'),
    ...['*', '/', '%'].map((operator) => followedBy(operator, '2')),
    ...variables.flatMap((name) => ['+', '-', '*', '/', '%'].map((operator) => followedBy(operator, name))),
  ].map((wrapper) => wrap(site, wrapper));
};

/** A condition, or one of those that it is made of, or a result that is true or false. */
function isCondition(site: Site, program: Program): boolean {
  if (site.parent?.node.type === 'LogicalExpression') return program.isValue(site, 'boolean');
  return isTest(site) || (fills(site, 'argument', 'body') && program.shapes.of(site) === 'boolean');
}

const joined = (site: Site, conditions: string[]): Edit[] =>
  conditions.flatMap((text) => ['&&', '||'].map((operator) => wrap(site, followedBy(operator, text))));

function descendants(site: Site): Site[] {
  return [site, ...site.children.flatMap(descendants)];
}

/** A case that was left out is usually like one that is there, but for a variable or a constant. */
export const missingCase: Repair = (site, program) => {
  if (!isCondition(site, program) || site.node.type === 'LogicalExpression') return [];
  const variations = descendants(site).flatMap((part) => [
    ...MUTATIONS['swapped-variable'](part, program.scopes),
    ...wrongConstant(part, program),
  ]);
  const shifted = ({ splices }: Edit): Edit['splices'] =>
    splices.map(({ start, end, text }) => ({ start: start - site.start, end: end - site.start, text }));
  return joined(
    site,
    variations.map((edit) => applySplices(textOf(site), shifted(edit))),
  );
};

/** Checks of sign, parity, emptiness and order, on the values that are at hand. */
export const missingCheck: Repair = (site, program) => {
  if (!isCondition(site, program) || site.parent?.node.type === 'LogicalExpression') return [];
  const operands = descendants(site)
    .filter((part) => part.node.type === 'MemberExpression' && program.isValue(part, 'number'))
    .map((part) => textOf(part));
  const numbers = [...new Set([...operands, ...program.variables(site, 'number')])].slice(0, 6);
  const sized = new Set([...program.variables(site, 'list'), ...program.variables(site, 'string')]);
  return joined(site, [
    ...numbers.flatMap((value) =>
      ['> 0', '>= 0', '< 0', '=== 0', '!== 0', '% 2 === 0', '% 2 !== 0'].map((test) => `${value} ${test}`),
    ),
    ...[...sized].flatMap((name) => [`${name}.length > 0`, `${name}.length === 0`]),
    ...program.variables(site, 'boolean').flatMap((name) => [name, `!${name}`]),
    ...numbers.flatMap((left, index) =>
      numbers
        .slice(index + 1)
        .flatMap((right) => ['<', '>', '===', '!=='].map((is) => `${left} ${is} ${right}`)),
    ),
  ]);
};
