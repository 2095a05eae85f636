import type { Node } from '@babel/types';
import { CAPABILITIES } from '#core/code/capabilities.ts';
import type { Generation } from '#core/receipt/code-record.ts';
import { clip } from '#core/text/describe.ts';
import { parseModule, rangeOf } from '#sandbox/syntax.ts';

const INPUT_CHARS_SHOWN = 4_000;

export function instructionsFor({ mode, capabilities, input }: Generation): string {
  const shown = input !== undefined && clip(JSON.stringify(input), INPUT_CHARS_SHOWN);
  const lines =
    mode === 'json'
      ? ['Answer with one JSON document and nothing else.', shown && `The input is: ${shown}`]
      : [
          'Write the body of an async JavaScript function that does what the user asks, and end it with `return`.',
          'Answer with the code only. There are no imports and there is no network.',
          shown && `The variable \`input\` holds: ${shown}`,
          ...capabilities.map((id) => CAPABILITIES[id].llmHint),
        ];
  return lines.filter(Boolean).join('\n');
}

/** The first fenced block of a reply, or the whole reply if it has none. */
export function withoutFences(reply: string): string {
  const answer = reply.replace(/^\s*<think>[^]*?<\/think>/, '').trim();
  const fenced = /^[ \t]*```.*\n([^]*?)(?:```[ \t\r]*$|(?![^]))/m.exec(answer) ?? /^```(.*)```$/.exec(answer);
  return (fenced?.[1] ?? answer).trim();
}

/** Makes a function body of what models write instead: an async IIFE, or a last expression with no `return`. */
export function asBody(code: string): string {
  let statements: Node[];
  try {
    statements = parseModule(code, { typescript: true, functionBody: true }).body;
  } catch {
    // Running it reports the syntax error.
    return code;
  }
  const last = statements.at(-1);
  if (last?.type !== 'ExpressionStatement') return code;
  const call = last.expression.type === 'AwaitExpression' ? last.expression.argument : last.expression;
  const wrapper = statements.length === 1 && call.type === 'CallExpression' ? call.callee : null;
  const isFunction = wrapper?.type === 'ArrowFunctionExpression' || wrapper?.type === 'FunctionExpression';
  if (
    isFunction &&
    !('id' in wrapper && wrapper.id) &&
    wrapper.params.length === 0 &&
    wrapper.body.type === 'BlockStatement'
  ) {
    const [start, end] = rangeOf(wrapper.body);
    return asBody(code.slice(start + 1, end - 1).trim());
  }
  const [start] = rangeOf(last);
  return `${code.slice(0, start)}return ${code.slice(start)}`;
}
