import { fieldsOf, listOf, textOf } from '#core/value/untyped-json.ts';
import type { Activity } from '#core/protocol/runner.ts';
import type { Fields } from '#core/value/value.ts';

// Each harness's lines of JSON, as activity for the live view. No outcome is read from them.

function eventOf(line: string): Fields {
  try {
    return fieldsOf(JSON.parse(line));
  } catch {
    return {};
  }
}

const prose = (type: 'text' | 'thinking', text: unknown): Activity[] =>
  textOf(text) ? [{ type, text: `${textOf(text)}\n` }] : [];

const call = (name: unknown, input: unknown): Activity[] => [
  { type: 'tool_call', name: textOf(name), input: JSON.stringify(input ?? {}) },
];

function result(name: unknown, ok: boolean, content: unknown): Activity[] {
  const blocks = listOf(content).map(({ text }) => textOf(text));
  return [{ type: 'tool_result', name: textOf(name), ok, text: textOf(content) || blocks.join('') }];
}

const words = ({ text, thinking }: Fields): Activity[] => [
  ...prose('thinking', thinking),
  ...prose('text', text),
];

export function readPi(line: string): Activity[] {
  const event = eventOf(line);
  if (event.type === 'tool_execution_start') return call(event.toolName, event.args);
  if (event.type === 'tool_execution_end')
    return result(event.toolName, !event.isError, fieldsOf(event.result).content);
  const { role, content, errorMessage } = fieldsOf(event.message);
  if (event.type !== 'message_end' || role !== 'assistant') return [];
  return [...listOf(content).flatMap(words), ...prose('text', errorMessage)];
}

export function readCodex(line: string): Activity[] {
  const event = eventOf(line);
  const item = fieldsOf(event.item);
  if (event.type === 'error') return prose('text', event.message);
  if (event.type === 'item.started' && item.type === 'command_execution')
    return call('shell', { command: item.command });
  if (event.type !== 'item.completed') return [];
  if (item.type === 'command_execution') return result('shell', item.exit_code === 0, item.aggregated_output);
  if (item.type === 'file_change') return call('apply_patch', item.changes);
  return prose(item.type === 'reasoning' ? 'thinking' : 'text', item.text);
}

/** Claude names a tool only in its call, so a reader remembers them. */
export function claudeReader(): (line: string) => Activity[] {
  const names = new Map<unknown, unknown>();
  return (line) => {
    const { type, message } = eventOf(line);
    return listOf(fieldsOf(message).content).flatMap((block) => {
      if (block.type === 'tool_result')
        return result(names.get(block.tool_use_id), !block.is_error, block.content);
      if (block.type !== 'tool_use') return type === 'assistant' ? words(block) : [];
      names.set(block.id, block.name);
      return call(block.name, block.input);
    });
  };
}
