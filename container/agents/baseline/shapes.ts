import type { Node } from '@babel/types';
import type { Value } from '#core/value/value.ts';
import type { Scopes, Variable } from '#faults/mutate/scope.ts';
import { childSite, propertyName, type Site } from '#faults/mutate/sites.ts';

/** A guess at what an expression holds. It spares the search edits such as trimming a number. */
export type Shape = 'number' | 'string' | 'boolean' | 'list' | 'other' | 'unknown';

const BY_TYPE: Partial<Record<Node['type'], Shape>> = {
  NumericLiteral: 'number',
  UpdateExpression: 'number',
  StringLiteral: 'string',
  TemplateLiteral: 'string',
  BooleanLiteral: 'boolean',
  ArrayExpression: 'list',
  ObjectExpression: 'other',
  RegExpLiteral: 'other',
  NullLiteral: 'other',
  ArrowFunctionExpression: 'other',
  FunctionExpression: 'other',
};

/** By the name of a property, method or function. */
const BY_NAME: [RegExp, Shape][] = [
  [/^(length|size|.*[iI]ndex(Of)?|c.*(Code|Point)At|Number|parse(Int|Float)|get[A-Z].*)$/, 'number'],
  [/^(abs|floor|ceil|round|trunc|min|max|pow|sqrt|sign)$/, 'number'],
  [/^(join|to.*(Case|String|Fixed)|trim.*|pad.*|replace.*|substr.*|charAt|repeat|String|fromC.*)$/, 'string'],
  [/^(includes|has|test|some|every|(starts|ends)With|is[A-Z].*|Boolean)$/, 'boolean'],
  [/^(split|map|flat.*|filter|sort|reverse|splice|fill|from|keys|values|entries|Array)$/, 'list'],
];
const KEEPS_SHAPE = /^(slice|concat)$/;

export function fits(shape: Shape, wanted: Shape): boolean {
  return shape === wanted || shape === 'unknown' || wanted === 'unknown';
}

function shapeOfValue(value: Value | undefined): Shape {
  if (Array.isArray(value)) return 'list';
  const type = typeof value;
  return type === 'number' || type === 'string' || type === 'boolean' ? type : 'unknown';
}

function shapeOfName(name: string | null): Shape {
  return BY_NAME.find(([pattern]) => name !== null && pattern.test(name))?.[1] ?? 'unknown';
}

/** Guesses from literals, operators, built-ins, and the arguments of one fixture. */
export class Shapes {
  readonly #scopes: Scopes;
  readonly #exportName: string;
  readonly #args: readonly Value[];
  readonly #known = new Map<Site, Shape>();

  constructor(scopes: Scopes, exportName: string, args: readonly Value[]) {
    this.#scopes = scopes;
    this.#exportName = exportName;
    this.#args = args;
  }

  of(site: Site): Shape {
    if (!this.#known.has(site)) {
      // Set first, as a variable may be defined in terms of itself.
      this.#known.set(site, 'unknown');
      this.#known.set(site, BY_TYPE[site.node.type] ?? this.#guess(site));
    }
    return this.#known.get(site) as Shape;
  }

  ofVariable(variable: Variable): Shape {
    if (variable.callable) return 'other';
    const holder = variable.site.parent;
    if (holder?.node.type === 'VariableDeclarator' && holder.node.init) {
      return this.of(childSite(holder, holder.node.init));
    }
    return shapeOfValue(this.#argumentFor(variable));
  }

  #argumentFor(variable: Variable | null): Value | undefined {
    const holder = variable?.site.parent;
    if (!holder || !('params' in holder.node)) return undefined;
    const named = holder.node.type === 'FunctionDeclaration' ? holder.node : holder.parent?.node;
    const isTool =
      named && 'id' in named && named.id?.type === 'Identifier' && named.id.name === this.#exportName;
    return isTool ? this.#args[(holder.node.params as Node[]).indexOf(variable.site.node)] : undefined;
  }

  #guess(site: Site): Shape {
    const { node } = site;
    const of = (part: Node): Shape => this.of(childSite(site, part));
    switch (node.type) {
      case 'Identifier': {
        const variable = this.#scopes.usedAt(site);
        return variable ? this.ofVariable(variable) : 'other';
      }
      case 'UnaryExpression':
        return node.operator === '!' ? 'boolean' : node.operator === 'typeof' ? 'string' : 'number';
      case 'BinaryExpression': {
        if (/^([<>]=?|[=!]==?|in.*)$/.test(node.operator)) return 'boolean';
        if (node.operator !== '+') return 'number';
        const sides = [of(node.left), of(node.right)];
        return sides.includes('string') ? 'string' : sides.includes('number') ? 'number' : 'unknown';
      }
      case 'LogicalExpression':
        return of(node.right);
      case 'ConditionalExpression':
        return of(node.consequent);
      case 'MemberExpression': {
        if (!node.computed) return shapeOfName(propertyName(node));
        if (of(node.object) === 'string') return 'string';
        const list = this.#argumentFor(this.#scopes.usedAt(childSite(site, node.object)));
        return Array.isArray(list) ? shapeOfValue(list[0]) : 'unknown';
      }
      case 'NewExpression':
        return node.callee.type === 'Identifier' && node.callee.name === 'Array' ? 'list' : 'other';
      case 'CallExpression': {
        const callee = childSite(site, node.callee);
        const name = node.callee.type === 'Identifier' ? node.callee.name : propertyName(node.callee);
        const [object] = callee.children;
        return object && KEEPS_SHAPE.test(name ?? '') ? this.of(object) : shapeOfName(name);
      }
      default:
        return 'unknown';
    }
  }
}
