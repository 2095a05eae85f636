import { parse } from '@babel/parser';
import type { Function as FunctionNode, Node } from '@babel/types';

/** `value` is any declared type that is none of the others. */
export type ValueType = 'text' | 'number' | 'boolean' | 'bigint' | 'date' | 'value';

export interface Declared {
  /** Null when it is undeclared, or admits text among other things. */
  type: ValueType | null;
  /** Whether it admits null or undefined as well. */
  nullable: boolean;
}

export interface FunctionSignature {
  parameters: (Declared & { name: string; optional: boolean; rest: boolean })[];
  returns: Declared;
}

const TYPES: Partial<Record<Node['type'], ValueType>> = {
  TSStringKeyword: 'text',
  StringLiteral: 'text',
  TSNumberKeyword: 'number',
  NumericLiteral: 'number',
  TSBooleanKeyword: 'boolean',
  BooleanLiteral: 'boolean',
  TSBigIntKeyword: 'bigint',
  TSArrayType: 'value',
  TSTupleType: 'value',
  TSTypeLiteral: 'value',
};

/** The alternatives of a type, without what only wraps them. */
function membersOf(node: Node | null | undefined): Node[] {
  if (!node) return [];
  switch (node.type) {
    case 'TSTypeAnnotation':
    case 'TSTypeOperator':
    case 'TSParenthesizedType':
      return membersOf(node.typeAnnotation);
    case 'TSLiteralType':
      return [node.literal];
    case 'TSUnionType':
      return node.types.flatMap(membersOf);
    default:
      return node.type === 'TSTypeReference' && nameOf(node) === 'Promise'
        ? membersOf(node.typeArguments?.params[0])
        : [node];
  }
}

const nameOf = (node: Node): string =>
  node.type === 'TSTypeReference' && node.typeName.type === 'Identifier' ? node.typeName.name : '';

function typeOf(node: Node): ValueType | null {
  if (nameOf(node) === 'Date') return 'date';
  return /^(Readonly)?(Array|Map|Set|Record)$/.test(nameOf(node)) ? 'value' : (TYPES[node.type] ?? null);
}

function declaredBy(node: Node | null | undefined): Declared {
  const members = membersOf(node);
  const present = members.filter(({ type }) => !/^TS(Null|Undefined|Void)Keyword$/.test(type));
  const [type = null, ...others] = new Set(present.map(typeOf));
  return { type: others.length === 0 ? type : null, nullable: present.length < members.length };
}

/** TypeScript declares the type of `this` like a parameter, but no call passes it. */
export function withoutThis(parameters: Node[]): Node[] {
  return parameters.filter((node) => node.type !== 'Identifier' || node.name !== 'this');
}

function parameterOf(node: Node, index: number): FunctionSignature['parameters'][number] {
  const rest = node.type === 'RestElement';
  const fallback = node.type === 'AssignmentPattern' ? node.right : null;
  const target = node.type === 'AssignmentPattern' ? node.left : rest ? node.argument : node;
  const named = target.type === 'Identifier' ? target : null;
  const { type, nullable } = declaredBy('typeAnnotation' in target ? target.typeAnnotation : null);
  return {
    name: named?.name ?? `arg${index + 1}`,
    type: type ?? declaredBy(fallback).type,
    nullable,
    optional: rest || fallback !== null || named?.optional === true,
    rest,
  };
}

/** The functions at the top of a module by name, exported ones first. None when it does not parse. */
export function signaturesOf(source: string): Map<string, FunctionSignature> {
  let statements: Node[];
  try {
    statements = parse(source, { sourceType: 'module', plugins: ['typescript'] }).program.body;
  } catch {
    return new Map();
  }
  const exported = statements.map((node) => ('declaration' in node ? node.declaration : null));
  const signatures = new Map<string, FunctionSignature>();
  const add = (id: Node | null | undefined, { params, returnType }: FunctionNode): void => {
    if (id?.type === 'Identifier')
      signatures.set(id.name, {
        parameters: withoutThis(params).map(parameterOf),
        returns: declaredBy(returnType),
      });
  };
  for (const node of [...exported, ...statements]) {
    if (node?.type === 'FunctionDeclaration') add(node.id, node);
    if (node?.type !== 'VariableDeclaration') continue;
    for (const { id, init } of node.declarations) {
      if (init?.type === 'ArrowFunctionExpression' || init?.type === 'FunctionExpression') add(id, init);
    }
  }
  return signatures;
}

/** As much of a scenario as says what its function takes and returns. */
export interface DeclaredFunction {
  reference?: string;
  export?: string;
  fixtures?: readonly { args: readonly unknown[]; expect?: unknown }[];
}

export function signatureOf({
  reference = '',
  export: name = '',
}: DeclaredFunction): FunctionSignature | null {
  return signaturesOf(reference).get(name) ?? null;
}
