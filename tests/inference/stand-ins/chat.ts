import * as z from 'zod';
import { chunk, streams, type Turn } from '../../support/model-server.ts';
import { ARGUMENTS, badField, type Json } from './stand-in.ts';

// What the stand-ins for chat completions share.

const any = z.unknown().optional();
const allow = (names: string[]) => Object.fromEntries(names.map((name) => [name, any]));

/** The first field that is neither in the plain protocol nor among these, or a call that has no result. */
export function chatProblem(body: Json, fields: string[], messageFields: string[] = []): string | null {
  const message = z.strictObject({
    role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
    ...allow(['content', 'name', 'tool_calls', 'tool_call_id', ...messageFields]),
  });
  const schema = z.strictObject({
    model: z.string(),
    messages: z.array(message).min(1),
    ...allow(['stream', 'stream_options', 'tools', 'tool_choice', 'temperature', 'top_p', 'stop', ...fields]),
  });
  const answered = body.messages.map((each: Json) => each.tool_call_id);
  const unanswered = callsIn(body).some(({ id }) => !answered.includes(id));
  return badField(schema, body) ?? (unanswered ? 'messages.tool_calls' : null);
}

export const callsIn = (body: Json): Json[] => body.messages.flatMap((each: Json) => each.tool_calls ?? []);
export const repliesIn = (body: Json): Json[] =>
  body.messages.filter((each: Json) => each.role === 'assistant');

interface Style {
  /** Deltas that come first. */
  thinking?: object[];
  /** Fields of the tool call. */
  call?: object;
  /** The finish reason beside a tool call. */
  calledReason?: string;
  usage: object;
}

/** Usage comes only when it is asked for. */
export function chatReply(
  body: Json,
  { thinking = [], call, calledReason = 'tool_calls', usage }: Style,
): Turn {
  const name = repliesIn(body).length === 0 && body.tools?.[0].function.name;
  const tool_calls = [
    { index: 0, id: 'call_1', type: 'function', function: { name, arguments: ARGUMENTS }, ...call },
  ];
  return streams(
    ...thinking.map((delta) => chunk(delta)),
    chunk(name ? { tool_calls } : { content: 'Done.' }),
    chunk({}, name ? calledReason : 'stop'),
    ...(body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
    '[DONE]',
  );
}
