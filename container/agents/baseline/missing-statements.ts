import { insert, quote, type Edit } from '#faults/mutate/edit.ts';
import type { Variable } from '#faults/mutate/scope.ts';
import { textOf, type Site } from '#faults/mutate/sites.ts';
import { dropStatement, indentOf, isAction, isInList } from '#faults/mutate/statements.ts';
import type { Program, Repair } from './program.ts';
import { fits } from './shapes.ts';

// Repairs for a statement that was left out, or put in the wrong block.

/** A place for a new statement. */
interface Gap {
  position: number;
  add(statement: string): Edit;
}

const LOOP = /^(For|While|DoWhile)/;
const JUMP = /^(Return|Throw|Break|Continue)Statement$/;
const FUNCTION = /Function|Method/;

function gapAt(site: Site, side: 'start' | 'end'): Gap {
  const indent = indentOf(site);
  const space = indent === null ? ' ' : `${site.source.includes('\r\n') ? '\r' : ''}\n${indent}`;
  const lead = indent === null && !/[;}]$/.test(textOf(site)) ? `;${space}` : space;
  return {
    position: site[side],
    add: (statement) => ({
      line: site.line,
      description: `${quote(statement)} was added`,
      splices: [insert(site[side], side === 'start' ? statement + space : lead + statement)],
    }),
  };
}

/** The gap before a statement in a function, and after it when it is the last of its block. */
function gapsAround(site: Site): Gap[] {
  const { node, parent, start, end, line } = site;
  if (node.type === 'BlockStatement' && node.body.length === 0) {
    const add = (statement: string): Edit => ({
      line,
      description: `${quote(statement)} was added`,
      splices: [
        { start: start + 1, end: end - 1, text: `${site.source.slice(start + 1, end - 1)} ${statement} ` },
      ],
    });
    return [{ position: start, add }];
  }
  if (!isInList(site) || !parent?.parent || !/(Statement|Declaration)$/.test(node.type)) return [];
  const isLast = site === parent.children.at(-1) && !JUMP.test(node.type);
  return isLast ? [gapAt(site, 'start'), gapAt(site, 'end')] : [gapAt(site, 'start')];
}

function isInLoop({ parent }: Site): boolean {
  return (
    parent !== null && !FUNCTION.test(parent.node.type) && (LOOP.test(parent.node.type) || isInLoop(parent))
  );
}

/** Only a list or string that starts from a literal collects things. Growing the input feeds its own loop. */
function isCollector({ site }: Variable): boolean {
  const holder = site.parent?.node;
  return (
    holder?.type === 'VariableDeclarator' && /^(ArrayExpression|StringLiteral)$/.test(holder.init?.type ?? '')
  );
}

/** Counting, resetting, accumulating, collecting and ordering, on the variables in scope. */
function updatesAt(site: Site, position: number, program: Program): string[] {
  return program.scopes.nearby(site, 'values', position).flatMap((variable) => {
    const { name, mutable } = variable;
    const shape = program.shapes.ofVariable(variable);
    const others = program.variables(site, 'unknown', position).filter((other) => other !== name);
    const alike = program.variables(site, shape, position).filter((other) => other !== name);
    const mayGrow = shape === 'number' || isCollector(variable);
    const actions: string[] = [];
    if (shape === 'list') {
      actions.push(...['.sort((a, b) => a - b)', '.sort()', '.reverse()', '.pop()', '.shift()']);
      if (mayGrow) actions.push(...others.map((other) => `.push(${other})`));
      if (mutable) actions.push(' = []');
    }
    if (mutable) {
      actions.push(...alike.map((other) => ` = ${other}`));
      if (shape === 'boolean') actions.push(' = true', ' = false', ` = !${name}`);
      if (shape === 'string') actions.push(" = ''");
      if (mayGrow && shape !== 'list') actions.push(...alike.map((other) => ` += ${other}`));
      if (fits(shape, 'number')) {
        actions.push('++', '--', ' = 0', ...alike.map((other) => ` -= ${other}`));
      }
    }
    return actions.map((action) => `${name}${action};`);
  });
}

export const missingUpdate: Repair = (site, program) =>
  gapsAround(site).flatMap((gap) => updatesAt(site, gap.position, program).map(gap.add));

/** A block that should end by leaving its loop, its `switch` or its function. */
export const missingExit: Repair = (site, program) => {
  const gap = gapsAround(site).find(
    ({ position }) => position === site.end || site.node.type === 'BlockStatement',
  );
  if (!gap) return [];
  const results = ['true', 'false', ...program.variables(site, 'unknown', gap.position)];
  return [
    ...(isInLoop(site) ? ['break;', 'continue;'] : site.parent?.node.type === 'SwitchCase' ? ['break;'] : []),
    ...results.map((result) => `return ${result};`),
  ].map(gap.add);
};

/** An early return for an empty, zero or negative argument. No guard names a particular input. */
export const missingGuard: Repair = (site, program) => {
  const owner = site.parent?.parent;
  if (site.index > 0 || !isInList(site) || !owner || !FUNCTION.test(owner.node.type)) return [];
  const parameters = program.scopes.nearby(site).filter((variable) => variable.site.parent === owner);
  return parameters.flatMap((variable) => {
    const { name } = variable;
    const shape = program.shapes.ofVariable(variable);
    const tests = [
      ...(fits(shape, 'number') ? [`${name} < 0`, `${name} <= 0`, `${name} <= 1`] : []),
      ...(fits(shape, 'list') || shape === 'string' ? [`${name}.length === 0`, `${name}.length <= 1`] : []),
      ...(shape === 'unknown' ? [`${name} == null`] : []),
    ];
    const results = [name, 'null', 'false', 'true', '0', '1', '-1', '[]', "''"];
    return tests.flatMap((test) =>
      results.map((result) => gapAt(site, 'start').add(`if (${test}) return ${result};`)),
    );
  });
};

/** A statement that belongs just outside its block, or at the end of the block before it. */
export const misplacedStatement: Repair = (site) => {
  const { node, parent, index } = site;
  if (!parent || !isInList(site) || !(isAction(site) || node.type === 'VariableDeclaration')) return [];
  const owner = parent.parent;
  const [previous, next] = [index - 1, index + 1].map((at) => parent.children[at]?.children.at(-1));
  const last = previous?.node.type === 'BlockStatement' ? previous.children.at(-1) : undefined;
  const first = next?.node.type === 'BlockStatement' ? next.children[0] : undefined;
  const gaps = [
    ...(owner && isAction(owner) && isInList(owner) ? [gapAt(owner, 'start'), gapAt(owner, 'end')] : []),
    ...(last ? [gapAt(last, 'end')] : []),
    ...(first ? [gapAt(first, 'start')] : []),
  ];
  return gaps.map((gap) => ({
    line: site.line,
    description: `${quote(textOf(site))} moved to another block`,
    splices: [...gap.add(textOf(site)).splices, ...dropStatement(site).splices].sort(
      (a, b) => a.start - b.start,
    ),
  }));
};
