import type { Node, Statement } from '@babel/types';
import { parseModule, rangeOf, walk } from '#sandbox/syntax.ts';
import { propertyName } from '#faults/mutate/sites.ts';

/** A statement at the top of a module, with the comments and blank lines before it. */
export interface Piece {
  node: Statement;
  text: string;
  declares: string[];
  mentions: Set<string>;
}

export function namesIn(root: Node): Set<string> {
  const names = new Set<string>();
  walk(root, (node, parent) => {
    if (node.type !== 'Identifier') return;
    const fixed = parent && !('computed' in parent && parent.computed);
    if (
      fixed &&
      (('property' in parent && parent.property === node) || ('key' in parent && parent.key === node))
    )
      return;
    names.add(node.name);
  });
  return names;
}

/** The declaration inside an `export`, or the statement itself. */
export function unwrapped(node: Node): Node {
  return ('declaration' in node && node.declaration) || node;
}

function declaredBy(statement: Statement): string[] {
  const node = unwrapped(statement);
  if (node.type === 'ImportDeclaration') return node.specifiers.map(({ local }) => local.name);
  if (node.type === 'VariableDeclaration')
    return node.declarations.flatMap(({ id }) => (id.type === 'Identifier' ? [id.name] : [...namesIn(id)]));
  return 'id' in node && node.id?.type === 'Identifier' ? [node.id.name] : [];
}

export function piecesOf(source: string): Piece[] {
  let start = /^#!.*/.exec(source)?.[0].length ?? 0;
  return parseModule(source, { typescript: true }).body.map((node) => {
    const [, codeEnd] = rangeOf(node);
    // A comment on the statement's last line is its own.
    const end = codeEnd + (/^[ \t]*\/\/.*/.exec(source.slice(codeEnd))?.[0].length ?? 0);
    const text = source.slice(start, end);
    start = end;
    return { node, text, declares: declaredBy(node), mentions: namesIn(node) };
  });
}

/** The module's own name for what it exports as `name`, or for a function of that name which it keeps to itself. */
export function localNameOf(pieces: Piece[], name: string): string | null {
  const own = (local: string): boolean =>
    pieces.some(({ node, declares }) => node.type !== 'ImportDeclaration' && declares.includes(local));
  for (const { node } of pieces) {
    if (node.type !== 'ExportNamedDeclaration' || node.source) continue;
    for (const specifier of node.specifiers) {
      if (specifier.type !== 'ExportSpecifier' || !namesIn(specifier.exported).has(name)) continue;
      const [local = ''] = namesIn(specifier.local);
      return own(local) ? local : null;
    }
  }
  return own(name) ? name : null;
}

const FILLING_METHODS = new Set(['set', 'add', 'push', 'unshift']);

/** The variable that a statement such as `table.key = …` or `table.set(…)` may change. */
function changedBy(node: Node): string | null {
  switch (node.type) {
    case 'ExpressionStatement':
    case 'TSAsExpression':
    case 'TSNonNullExpression':
      return changedBy(node.expression);
    case 'AssignmentExpression':
      return changedBy(node.left);
    case 'CallExpression':
      return FILLING_METHODS.has(propertyName(node.callee) ?? '') ? changedBy(node.callee) : null;
    case 'MemberExpression':
      return changedBy(node.object);
    default:
      return node.type === 'Identifier' ? node.name : null;
  }
}

/**
 * The pieces that `local` needs, in their order. A statement that declares nothing may fill a table
 * that the function reads, so it stays, unless it only exports something, or uses the function
 * and changes nothing that the function needs.
 */
export function piecesFor(pieces: Piece[], local: string): Piece[] {
  const kept = new Set<Piece>();
  const keep = (piece: Piece): void => {
    if (kept.has(piece)) return;
    kept.add(piece);
    if (piece.node.type === 'ImportDeclaration') return;
    pieces.filter(({ declares }) => declares.some((name) => piece.mentions.has(name))).forEach(keep);
  };
  const users = new Set([local]);
  for (const name of users)
    for (const { declares, mentions } of pieces)
      if (mentions.has(name)) declares.forEach((user) => users.add(user));
  pieces.filter(({ declares }) => declares.includes(local)).forEach(keep);
  // A set's iterator also visits what is added meanwhile.
  for (const { node, declares } of kept)
    if (node.type !== 'ImportDeclaration')
      pieces.filter((piece) => declares.includes(changedBy(piece.node) ?? '')).forEach(keep);
  for (const piece of pieces) {
    const { node, declares, mentions } = piece;
    const acts = declares.length === 0 && !node.type.startsWith('Export') && users.isDisjointFrom(mentions);
    if (acts) keep(piece);
  }
  return pieces.flatMap((piece, index) => {
    if (!kept.has(piece)) return [];
    // The semicolon that starts a line belongs to the statement before, and would go with it.
    const cutOff = index > 0 && !kept.has(pieces[index - 1] as Piece) && /^[([`+/-]/.test(piece.text);
    return cutOff ? { ...piece, text: `\n;${piece.text}` } : piece;
  });
}
