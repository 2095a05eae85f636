import { parse } from '@babel/parser';
import type { Function as FunctionNode, Node } from '@babel/types';

/** `value` is any declared type that is none of the others. */
export type ValueType = 'text' | 'number' | 'boolean' | 'bigint' | 'date' | 'value';

/** What a function declares. A null type is undeclared, or admits text among other things. */
export interface FunctionSignature {
  parameters: { name: string; type: ValueType | null; optional: boolean; rest: boolean }[];
  returns: ValueType | null;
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

function typeOf(node: Node | null | undefined): ValueType | null {
  switch (node?.type) {
    case undefined:
      return null;
    case 'TSTypeAnnotation':
    case 'TSTypeOperator':
      return typeOf(node.typeAnnotation);
    case 'TSLiteralType':
      return typeOf(node.literal);
    case 'TSUnionType': {
      const present = node.types.filter(({ type }) => !/^TS(Null|Undefined)Keyword$/.test(type));
      const [type = null, ...others] = new Set(present.map(typeOf));
      return others.length === 0 ? type : null;
    }
    case 'TSTypeReference': {
      const name = node.typeName.type === 'Identifier' ? node.typeName.name : '';
      if (name === 'Promise') return typeOf(node.typeArguments?.params[0]);
      if (name === 'Date') return 'date';
      return /^(Readonly)?(Array|Map|Set|Record)$/.test(name) ? 'value' : null;
    }
    default:
      return (node && TYPES[node.type]) ?? null;
  }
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
  return {
    name: named?.name ?? `arg${index + 1}`,
    type: typeOf('typeAnnotation' in target ? target.typeAnnotation : null) ?? typeOf(fallback),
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
        returns: typeOf(returnType),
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

/** As much of a scenario as says what its tool takes and returns. */
export interface Tool {
  reference?: string;
  export?: string;
  fixtures?: readonly { args: readonly unknown[]; expect?: unknown }[];
}

export function signatureOf({ reference = '', export: name = '' }: Tool): FunctionSignature | null {
  return signaturesOf(reference).get(name) ?? null;
}
