import type { BinaryExpression, Node, Program } from '@babel/types';
import type MagicString from 'magic-string';
import { rangeOf, walk } from './syntax.ts';

/**
 * Makes every loop iteration and function call take a step, and returns the name of the function
 * that they call to do so. The program cannot shadow or reach that name, as it occurs nowhere in it.
 */
export function meter(program: Program, code: MagicString): string {
  const names = new Set<string>();
  const bodies: { body: Node; loop: boolean }[] = [];
  walk(program, (node) => {
    switch (node.type) {
      case 'Identifier':
        names.add(node.name);
        break;
      case 'ForStatement':
      case 'ForInStatement':
      case 'ForOfStatement':
      case 'WhileStatement':
      case 'DoWhileStatement':
        bodies.push({ body: node.body, loop: true });
        break;
      case 'FunctionDeclaration':
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
      case 'ObjectMethod':
      case 'ClassMethod':
      case 'ClassPrivateMethod':
        bodies.push({ body: node.body, loop: false });
        break;
      case 'ImportDeclaration':
      case 'ImportExpression':
      case 'ExportAllDeclaration':
      case 'ExportNamedDeclaration':
        // Another module would be code without a meter.
        if (node.source) {
          throw new SyntaxError(`Imports are not available in the sandbox (line ${node.loc?.start.line})`);
        }
    }
  });

  let step = '$step';
  while ([...names].some((name) => name.startsWith(step))) step += '$';

  for (const { body, loop } of bodies) {
    const [start, end] = rangeOf(body);
    if (body.type === 'BlockStatement') code.appendRight(start + 1, `${step}();`);
    else if (loop) code.appendRight(start, `{${step}();`).prependLeft(end, '}');
    else code.appendRight(start, `(${step}(),`).prependLeft(end, ')');
  }
  return step;
}

export const MOST_WATCHED = 12;

/** Passes the operands of the comparisons on these lines through the step function. Those of the first lines get the first places. */
export function watchComparisons(program: Program, code: MagicString, step: string, lines: number[]): void {
  const comparisons: BinaryExpression[] = [];
  walk(program, (node) => {
    if (node.type === 'BinaryExpression' && /^([<>]=?|[=!]==?)$/.test(node.operator)) comparisons.push(node);
  });
  const byLine = Map.groupBy(comparisons, ({ loc }) => loc?.start.line);
  const watched = lines.flatMap((line) => byLine.get(line) ?? []).slice(0, MOST_WATCHED);
  // An outer comparison must be wrapped before one inside it.
  for (const node of comparisons) {
    const place = watched.indexOf(node);
    if (place < 0) continue;
    for (const side of ['left', 'right'] as const) {
      const [start, end] = rangeOf(node[side]);
      code.appendRight(start, ` ${step}.${side}(${place},(`).prependLeft(end, '))');
    }
  }
}
