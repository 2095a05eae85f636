import type { Node } from '@babel/types';
import { parseModule, rangeOf, walk } from '#sandbox/syntax.ts';

/** A node that exists when the program runs, with its place in the source. */
export interface Site {
  node: Node;
  parent: Site | null;
  children: Site[];
  /** Position among its parent's children. */
  index: number;
  start: number;
  end: number;
  line: number;
  source: string;
}

/** The TypeScript nodes that hold a value. All the others are types, or are left alone like types. */
const TYPED_VALUES = new Set([
  'TSAsExpression',
  'TSSatisfiesExpression',
  'TSNonNullExpression',
  'TSTypeAssertion',
  'TSInstantiationExpression',
  'TSParameterProperty',
]);

function isEditable(node: Node): boolean {
  if (node.type.startsWith('TS')) return TYPED_VALUES.has(node.type);
  if ('declare' in node && node.declare) return false;
  return !/^(Import(Declaration|Attribute)|Export(All|.*Specifier)|PrivateName)/.test(node.type);
}

/** In source order, parents first. Throws when the source does not parse. */
export function sitesOf(source: string): Site[] {
  const sites = new Map<Node, Site>();
  walk(parseModule(source, { typescript: true }), (node, parentNode) => {
    if (!isEditable(node)) return false;
    const parent = (parentNode && sites.get(parentNode)) ?? null;
    const [start, end] = rangeOf(node);
    sites.set(node, {
      node,
      parent,
      children: [],
      index: 0,
      start,
      end,
      line: node.loc?.start.line ?? 1,
      source,
    });
  });
  const ordered = [...sites.values()].sort((a, b) => a.start - b.start);
  for (const site of ordered) if (site.parent) site.index = site.parent.children.push(site) - 1;
  return ordered;
}

export function childSite(site: Site, node: Node): Site {
  return site.children.find((child) => child.node === node) as Site;
}

/** The code of a site, or of a node in the same source, without the parentheses around it. */
export function textOf(site: Site, node: Node = site.node): string {
  return site.source.slice(...rangeOf(node));
}

/** Whether the site fills one of these fields of its parent. */
export function fills({ node, parent }: Site, ...fields: string[]): boolean {
  const holder = parent?.node as Record<string, unknown> | undefined;
  return fields.some((field) => holder?.[field] === node);
}

/** A property name or label, which looks like an expression and is not one. */
export function isName(site: Site): boolean {
  const holder = site.parent?.node;
  if (holder && 'computed' in holder && holder.computed) return false;
  return fills(site, 'key', 'property', 'label', 'meta', 'source');
}

/** Whether the expression is written to, not read. */
export function isTarget(site: Site): boolean {
  const { parent } = site;
  switch (parent?.node.type) {
    case 'AssignmentExpression':
    case 'AssignmentPattern':
    case 'ForInStatement':
    case 'ForOfStatement':
      return fills(site, 'left');
    case 'UpdateExpression':
    case 'ArrayPattern':
    case 'RestElement':
      return true;
    case 'ObjectProperty':
      return fills(site, 'value') && parent.parent?.node.type === 'ObjectPattern';
    default:
      return parent !== null && TYPED_VALUES.has(parent.node.type) && isTarget(parent);
  }
}

/** The test of a branch or loop. */
export function isTest(site: Site): boolean {
  return fills(site, 'test') && site.parent?.node.type !== 'SwitchCase';
}

/** `name` in `object.name`. */
export function propertyName(node: Node): string | null {
  const isMember = node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression';
  return isMember && !node.computed && node.property.type === 'Identifier' ? node.property.name : null;
}
