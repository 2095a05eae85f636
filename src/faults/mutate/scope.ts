import { fills, isName, isTarget, type Site } from './sites.ts';

export interface Variable {
  name: string;
  /** Where it is named in its declaration. */
  site: Site;
  /** The position from which it has a value. */
  from: number;
  mutable: boolean;
  /** Declared as a function or class. */
  callable: boolean;
}

interface Scope {
  byName: Map<string, Variable>;
  /** Both in the order of `from`. */
  values: Variable[];
  callables: Variable[];
}

const FUNCTION = /Function|Method/;
const VAR_SCOPE = /Function|Method|Program|StaticBlock/;
const BLOCK_SCOPE = /Function|Method|Program|Block|For|CatchClause|SwitchStatement/;
const PATTERN = /Pattern|RestElement|ObjectProperty|TSParameterProperty/;
/** Keeps the edits of a large source in proportion to its length. */
const MOST_NEARBY = 12;

function enclosing(site: Site, type: RegExp): Site {
  let outer = site.parent ?? site;
  while (outer.parent && !type.test(outer.node.type)) outer = outer.parent;
  return outer;
}

/** The variable that an identifier declares, with the site whose scope holds it. */
function declaredBy(site: Site, name: string): [owner: Site, Variable] | null {
  let pattern = site;
  while (pattern.parent && PATTERN.test(pattern.parent.node.type)) {
    if (pattern.parent.node.type !== 'TSParameterProperty' && !isTarget(pattern)) return null;
    pattern = pattern.parent;
  }
  const holder = pattern.parent;
  if (!holder) return null;
  const { node } = holder;
  const variable = { name, site, from: pattern.end, mutable: true, callable: false };
  if (node.type === 'VariableDeclarator' && fills(pattern, 'id')) {
    const declaration = holder.parent as Site;
    const kind = declaration.node.type === 'VariableDeclaration' ? declaration.node.kind : 'const';
    const loop = declaration.parent?.node;
    const from = fills(declaration, 'left') && loop && 'right' in loop ? (loop.right?.end ?? 0) : holder.end;
    const callable = /Function|Class/.test(node.init?.type ?? '');
    const owner = enclosing(holder, kind === 'var' ? VAR_SCOPE : BLOCK_SCOPE);
    return [owner, { ...variable, from, mutable: kind === 'let' || kind === 'var', callable }];
  }
  if (fills(pattern, 'id')) {
    const owner = node.type.endsWith('Declaration') ? enclosing(holder, BLOCK_SCOPE) : holder;
    const from = FUNCTION.test(node.type) ? owner.start : holder.end;
    return [owner, { ...variable, from, mutable: false, callable: true }];
  }
  const isParameter = 'params' in node && (node.params as unknown[]).includes(pattern.node);
  return isParameter || fills(pattern, 'param') ? [holder, variable] : null;
}

/** How many of the variables have a value at this position. */
function countBefore(variables: readonly Variable[], position: number): number {
  let [low, high] = [0, variables.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((variables[middle] as Variable).from <= position) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Which variables a module declares, and where each can be used. */
export class Scopes {
  readonly #scopes = new Map<Site, Scope>();
  readonly #declarations = new Set<Site>();

  constructor(sites: readonly Site[]) {
    const declared = sites.flatMap((site) => {
      const found = site.node.type === 'Identifier' && declaredBy(site, site.node.name);
      return found ? [found] : [];
    });
    for (const [owner, variable] of declared.sort(([, a], [, b]) => a.from - b.from)) {
      this.#declarations.add(variable.site);
      const scope: Scope = this.#scopes.get(owner) ?? { byName: new Map(), values: [], callables: [] };
      this.#scopes.set(owner, scope);
      if (scope.byName.has(variable.name)) continue;
      scope.byName.set(variable.name, variable);
      scope[variable.callable ? 'callables' : 'values'].push(variable);
    }
  }

  /** The variable of this module that a site reads or writes. Null for its declaration, and for a global. */
  usedAt(site: Site): Variable | null {
    if (site.node.type !== 'Identifier' || isName(site) || this.#declarations.has(site)) return null;
    return this.#resolve(site, site.node.name);
  }

  /** Whether an identifier names something that this module does not declare. */
  isGlobal(site: Site): boolean {
    return site.node.type === 'Identifier' && !isName(site) && !this.#resolve(site, site.node.name);
  }

  /** Variables that are in scope and have a value at a position in the site, the nearest first. */
  nearby(site: Site, sort: 'values' | 'callables' = 'values', position = site.start): Variable[] {
    const found: Variable[] = [];
    for (let outer: Site | null = site; outer; outer = outer.parent) {
      const variables = this.#scopes.get(outer)?.[sort] ?? [];
      const count = countBefore(variables, position);
      const nearest = variables.slice(Math.max(0, count - MOST_NEARBY), count).reverse();
      found.push(...nearest.filter((variable) => this.#resolve(site, variable.name) === variable));
    }
    return found.slice(0, MOST_NEARBY);
  }

  #resolve(site: Site, name: string): Variable | null {
    for (let outer: Site | null = site; outer; outer = outer.parent) {
      const variable = this.#scopes.get(outer)?.byName.get(name);
      if (variable) return variable;
    }
    return null;
  }
}
