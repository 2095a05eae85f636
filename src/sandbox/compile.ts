import type { ExportDefaultDeclaration, ExportNamedDeclaration, Node, Program } from '@babel/types';
import MagicString from 'magic-string';
import { transform } from 'sucrase';
import { meter, watchComparisons } from './meter.ts';
import { parseModule, rangeOf, walk } from './syntax.ts';

/** Every line stays where it was. */
export function stripTypes(source: string): string {
  return transform(source, { transforms: ['typescript'], disableESTransforms: true }).code;
}

function metered(
  source: string,
  functionBody = false,
): { program: Program; code: MagicString; step: string } {
  const script = stripTypes(source);
  const program = parseModule(script, { functionBody });
  const code = new MagicString(script);
  const step = meter(program, code);
  if (program.interpreter) code.remove(...rangeOf(program.interpreter));
  return { program, code, step };
}

/** Turns a function body into the text of `async (step) => result`. Throws when it cannot be run. */
export function compileBody(body: string): string {
  const { program, code, step } = metered(body, true);
  const exported = program.body.find(({ type }) => type.startsWith('Export'));
  if (exported) {
    const line = exported.loc?.start.line;
    throw new SyntaxError(
      `A step is a function body, so it returns its result and exports nothing (line ${line})`,
    );
  }
  return `async (${step}) => {${code.toString()}\n}`;
}

/**
 * Turns a module into the text of `async (step) => [theExport]`. As a function it can be evaluated
 * anew for each call, so that no call sees the state of another. Throws when it cannot be run.
 */
export function compileModule(source: string, exportName: string, watch: number[] = []): string {
  const { program, code, step } = metered(source);
  if (watch.length > 0) watchComparisons(program, code, step, watch);
  const locals = new Map<string, string>();
  for (const statement of program.body) {
    if (statement.type === 'ExportNamedDeclaration') {
      for (const [exported, local] of unexport(statement, code)) locals.set(exported, local);
    } else if (statement.type === 'ExportDefaultDeclaration') {
      locals.set('default', unexportDefault(statement, code, `${step}default`));
    }
  }
  const local = locals.get(exportName);
  if (!local) {
    const found = locals.size > 0 ? `it exports ${[...locals.keys()].join(', ')}` : 'it exports nothing';
    throw new Error(`It needs \`export function ${exportName}\` or \`export const ${exportName}\`; ${found}`);
  }
  return `async (${step}) => {${code.toString()}\n;return [${local}]}`;
}

function unexport(statement: ExportNamedDeclaration, code: MagicString): [exported: string, local: string][] {
  const [start, end] = rangeOf(statement);
  if (statement.declaration) {
    code.update(start, start + 'export'.length, ';');
    return declaredNames(statement.declaration).map((name) => [name, name]);
  }
  code.update(start, end, ';');
  return statement.specifiers.flatMap((specifier) => {
    if (specifier.type !== 'ExportSpecifier') return [];
    const { exported, local } = specifier;
    return local.type === 'Identifier'
      ? [[exported.type === 'Identifier' ? exported.name : exported.value, local.name]]
      : [];
  });
}

function unexportDefault(statement: ExportDefaultDeclaration, code: MagicString, spareName: string): string {
  const { declaration } = statement;
  const [start, end] = rangeOf(statement);
  const valueStart = (declaration.extra?.parenStart as number | undefined) ?? rangeOf(declaration)[0];
  const [name] = declaredNames(declaration);
  code.update(start, valueStart, name ? ';' : `;const ${spareName} = `).appendLeft(end, ';');
  return name ?? spareName;
}

function declaredNames(declaration: Node): string[] {
  if (declaration.type === 'FunctionDeclaration' || declaration.type === 'ClassDeclaration') {
    return declaration.id ? [declaration.id.name] : [];
  }
  if (declaration.type !== 'VariableDeclaration') return [];
  const names: string[] = [];
  for (const { id } of declaration.declarations) {
    walk(id, (node, parent) => {
      if (parent?.type === 'AssignmentPattern' && parent.right === node) return false;
      if (parent?.type === 'ObjectProperty' && parent.value !== node) return false;
      if (node.type === 'Identifier') names.push(node.name);
    });
  }
  return names;
}
