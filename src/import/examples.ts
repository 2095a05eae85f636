import type { Function as FunctionNode, Node } from '@babel/types';
import { withoutThis } from '#core/scenario/function-signature.ts';
import type { Value } from '#core/value/value.ts';
import { rangeOf } from '#sandbox/syntax.ts';
import { localNameOf, piecesOf, unwrapped, type Piece } from './extract.ts';

const NUMBERS: Value[] = [3, 10, 0, 1, 250, 2.5, -4];
const TEXTS: Value[] = ['hello world', 'a', '', 'Ab c, 42', ' x ', '12'];
const listsOf = (items: Value[]): Value[] =>
  (items.length > 0 ? [3, 1, 0, 2] : [0]).map((length, turn) =>
    Array.from({ length }, (_, index) => pick(items, turn + index)),
  );
/** For a parameter whose type is not known, each of these is tried in turn. */
const ANY_KIND = [NUMBERS, TEXTS, listsOf(NUMBERS), listsOf(TEXTS)];
const CALLS = 7;
const MOST_DEPTH = 5;
/** How often a type that holds itself is unfolded. */
const MOST_NESTING = 2;

function pick(items: Value[], turn: number): Value {
  return items[turn % items.length] ?? null;
}

/** Rows that take a value from each column, staggered so that equal columns give unequal values. */
function rowsOf(columns: Value[][]): Value[][] {
  return Array.from({ length: CALLS }, (_, turn) =>
    columns.map((values, index) => pick(values, turn + index)),
  );
}

/** The one value of a literal type. Null for a template with gaps. */
function literalOf(node: Node, sign = ''): [Value] | null {
  if (node.type === 'UnaryExpression') return literalOf(node.argument, node.operator);
  if (node.type === 'BigIntLiteral') return [{ $bigint: `${sign}${node.value}` }];
  if (node.type === 'NumericLiteral') return [Number(`${sign}${node.value}`)];
  if (node.type === 'StringLiteral' || node.type === 'BooleanLiteral') return [node.value];
  return node.type === 'TemplateLiteral' && node.quasis.length === 1
    ? [node.quasis[0]?.value.cooked ?? '']
    : null;
}

/** `within` names the declared types that are being unfolded. */
function samplesOf(
  node: Node | null | undefined,
  pieces: Piece[],
  unknown: Value[],
  within: string[] = [],
): Value[] {
  const inner = (child: Node | null | undefined): Value[] => samplesOf(child, pieces, unknown, within);
  const objects = (members: Node[]): Value[] => {
    const fields = members.flatMap((member) =>
      (member.type === 'TSPropertySignature' || member.type === 'ObjectProperty') &&
      member.key.type === 'Identifier'
        ? [{ key: member.key.name, values: inner('value' in member ? member.value : member.typeAnnotation) }]
        : [],
    );
    return rowsOf(fields.map(({ values }) => values)).map((row) =>
      Object.fromEntries(fields.map(({ key }, index) => [key, row[index] ?? null])),
    );
  };
  if (!node) return unknown;
  if ('typeAnnotation' in node && node.typeAnnotation) {
    const values = inner(node.typeAnnotation);
    return node.type === 'RestElement' ? values.flat() : values;
  }
  switch (node.type) {
    case 'AssignmentPattern':
      return inner('typeAnnotation' in node.left && node.left.typeAnnotation ? node.left : node.right);
    case 'TSNumberKeyword':
    case 'NumericLiteral':
      return NUMBERS;
    case 'TSStringKeyword':
    case 'StringLiteral':
      return TEXTS;
    case 'TSBooleanKeyword':
    case 'BooleanLiteral':
      return [true, false];
    case 'TSBigIntKeyword':
      return ['3', '0', '250'].map(($bigint) => ({ $bigint }));
    case 'TSNullKeyword':
      return [null];
    case 'TSUndefinedKeyword':
      return [{ $undefined: true }];
    case 'TSLiteralType':
      return literalOf(node.literal) ?? TEXTS;
    case 'TSUnionType':
      return rowsOf(node.types.map(inner)).flat();
    case 'TSArrayType':
      return listsOf(inner(node.elementType));
    case 'TSTupleType':
      return rowsOf(node.elementTypes.map(inner));
    case 'TSTypeLiteral':
      return objects(node.members);
    case 'ObjectPattern':
      return objects(node.properties);
    case 'TSInterfaceDeclaration':
      return objects(node.body.body);
    case 'TSTypeReference': {
      const name = node.typeName.type === 'Identifier' ? node.typeName.name : '';
      const [first, second] = node.typeArguments?.params ?? [];
      if (/^(Readonly)?Array$/.test(name)) return listsOf(inner(first));
      if (name === 'Record')
        return rowsOf([inner(second), inner(second)]).map(([a = null, b = null]) => ({ a, b }));
      if (name === 'Date') return ['2024-02-29', '2025-12-31', '2025-06-01'].map(($date) => ({ $date }));
      if (within.filter((outer) => outer === name).length >= MOST_NESTING || within.length >= MOST_DEPTH)
        return [];
      const declared = pieces.find(({ declares }) => declares.includes(name));
      return samplesOf(declared && unwrapped(declared.node), pieces, unknown, [...within, name]);
    }
    default:
      return unknown;
  }
}

function findFunction(pieces: Piece[], name: string): { piece: Piece; node: FunctionNode } | null {
  const local = localNameOf(pieces, name);
  for (const piece of pieces.filter(({ declares }) => declares.includes(local ?? ''))) {
    const declared = unwrapped(piece.node);
    const node =
      declared.type === 'VariableDeclaration'
        ? declared.declarations.find(({ id }) => id.type === 'Identifier' && id.name === local)?.init
        : declared;
    if (node && /Function(Declaration|Expression)$/.test(node.type))
      return { piece, node: node as FunctionNode };
  }
  return null;
}

/** Sets of example calls made up from the function's types, with one set for each guess at those it does not declare. */
export function guessCalls(source: string, name: string): Value[][][] {
  const pieces = piecesOf(source);
  const found = findFunction(pieces, name);
  const parameters = found ? withoutThis(found.node.params) : [null];
  const sets = ANY_KIND.flatMap((first) =>
    [first, NUMBERS].map((rest) =>
      rowsOf(parameters.map((parameter, index) => samplesOf(parameter, pieces, index === 0 ? first : rest))),
    ),
  );
  return distinct(sets.map(distinct));
}

function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** The comment above the function and its signature, which say what it does but not how. */
export function promptFor(source: string, name: string): string {
  const found = findFunction(piecesOf(source), name);
  if (!found) return `Write ${name}, as an ES module that exports it.`;
  const [start, end] = rangeOf(found.piece.node);
  const lead = found.piece.text.slice(0, found.piece.text.lastIndexOf(source.slice(start, end)));
  const comment = /(\/\*(?:(?!\*\/)[^])*\*\/|(?:\/\/.*\n)*\/\/.*)\n?$/.exec(lead)?.[0] ?? '';
  const signature = source.slice(start, rangeOf(found.node.body)[0]).trim();
  return `Write ${name}, as an ES module that exports it:\n\n${comment}${signature} …`;
}
