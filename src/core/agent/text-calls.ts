import type { ToolCall } from '@earendil-works/pi-ai';
import { parseToolCallArguments } from '@earendil-works/pi-ai/utils/json-parse';
import { randomId } from '../random.ts';
import { isFields } from '../value/value.ts';
import { answerSpan } from './thinking.ts';

// Small models, and servers without the right chat template, write tool calls into the reply's text.

const CALL_START =
  /\{\s*"(?:name|tool|type|function|id|arguments|parameters)"\s*:|<function=([\w.-]{1,64})>/g;
const MARKUP = /<\/?(?:tool_calls?|tools?|function_calls?|function)>|<\|\w{1,30}\|>|\[TOOL_CALLS\]/g;
const TAG_BEFORE = /(?:<tool_call>|<function_call>|\[TOOL_CALLS\])[\s[]*$/;
const EMPTY_WRAPPER = /```\w{0,20}[\s[\],]*```|^[[\], ]+$/gm;

type Found = Pick<ToolCall, 'name' | 'arguments' | 'argumentsError'>;

/** Where the JSON object that opens at `start` closes, or the text's end if it never does. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (quoted && char === '\\') at++;
    else if (char === '"') quoted = !quoted;
    else if (!quoted && char === '{') depth++;
    else if (!quoted && char === '}' && --depth === 0) return at + 1;
  }
  return text.length;
}

function fromJson(json: string): Found | null {
  const { arguments: outer, argumentsError } = parseToolCallArguments(json);
  if (argumentsError) {
    // A broken call is still a call: the model hears what was wrong, and can send it again.
    const name = /"(?:name|tool)"\s*:\s*"([^"]{1,64})"/.exec(json)?.[1];
    return name ? { name, arguments: {}, argumentsError } : null;
  }
  const { name, tool, description, ...rest } = isFields(outer.function) ? outer.function : outer;
  const called = name ?? tool;
  // With a description, it is a tool's definition that the model has recited.
  if (typeof called !== 'string' || description !== undefined) return null;
  const args = rest.arguments ?? rest.parameters ?? rest.args ?? rest.input ?? rest;
  if (isFields(args)) return { name: called, arguments: args };
  return { name: called, ...parseToolCallArguments(typeof args === 'string' ? args : 'null') };
}

/** Qwen's `<parameter=path>…</parameter>`, or Llama's JSON, inside `<function=name>`. */
function fromTags(name: string, body: string): Found {
  const parameters = body.split('<parameter=').slice(1);
  if (parameters.length === 0) return { name, ...parseToolCallArguments(body) };
  const entries = parameters.map((parameter) => {
    const [, key = '', value = ''] = /^(\w*)>\n?([^]*?)\n?(?:<\/parameter>|$)/.exec(parameter) ?? [];
    const list = value.startsWith('[') && parseToolCallArguments(`{"list":${value}}`).arguments.list;
    return [key, list || value];
  });
  return { name, arguments: Object.fromEntries(entries) };
}

/**
 * Takes the tool calls out of a reply's text. JSON counts as a call only if it is tagged as one
 * or names one of `toolNames`, and never inside the model's reasoning.
 */
export function extractCalls(text: string, toolNames: string[]): { text: string; calls: ToolCall[] } {
  const calls: ToolCall[] = [];
  const [from, to] = answerSpan(text);
  const starts = new RegExp(CALL_START);
  starts.lastIndex = from;
  let rest = '';
  let kept = 0;
  for (let match = starts.exec(text); match && match.index < to; match = starts.exec(text)) {
    const [opening, tagName] = match;
    const start = match.index;
    const closing = tagName ? text.indexOf('</function>', start) : endOfObject(text, start);
    const end = closing < 0 ? text.length : closing;
    starts.lastIndex = end;
    const found = tagName
      ? fromTags(tagName, text.slice(start + opening.length, end))
      : fromJson(text.slice(start, end));
    const tagged = tagName !== undefined || TAG_BEFORE.test(text.slice(Math.max(0, start - 40), start));
    if (!found || !(tagged || toolNames.includes(found.name))) continue;
    // Nine letters and digits is the one form of id that every server takes.
    calls.push({ type: 'toolCall', id: randomId().slice(0, 9), ...found });
    rest += text.slice(kept, start);
    kept = end;
  }
  if (calls.length === 0) return { text, calls };
  return { text: (rest + text.slice(kept)).replace(MARKUP, '').replace(EMPTY_WRAPPER, '').trim(), calls };
}
