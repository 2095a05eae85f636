import type { Activity } from '#core/protocol/activity.ts';
import { fieldsOf, listOf, parseJson, textOf } from '#core/value/untyped-json.ts';
import type { Fields } from '#core/value/value.ts';

// Parts from which each program's lines of JSON become activity.

export const eventOf = (line: string): Fields => fieldsOf(parseJson(line));

export const prose = (type: 'text' | 'thinking', text: unknown): Activity[] =>
  textOf(text) ? [{ type, text: `${textOf(text)}\n` }] : [];

export const words = ({ text, thinking }: Fields): Activity[] => [
  ...prose('thinking', thinking),
  ...prose('text', text),
];

export const toolCall = (name: unknown, input: unknown): Activity[] => [
  { type: 'tool_call', name: textOf(name), input: JSON.stringify(input ?? {}) },
];

export function toolResult(name: unknown, ok: boolean, content: unknown): Activity[] {
  const blocks = listOf(content).map(({ text }) => textOf(text));
  return [{ type: 'tool_result', name: textOf(name), ok, text: textOf(content) || blocks.join('') }];
}
