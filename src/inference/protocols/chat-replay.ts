import { fieldsOf, listOf, parseJson, textOf } from '#core/value/untyped-json.ts';
import { isFields } from '#core/value/value.ts';
import { without, type JsonObject } from '../json.ts';

// Some providers want fields back that clients drop: Gemini's thought signatures, Mistral's thinking
// parts, LiteLLM's thinking blocks. pi does return `reasoning_details`, so they travel in one of those.

const FORMAT = 'molt-replay';

export interface Replay {
  /** Fields of the assistant's message. */
  message: JsonObject;
  /** Parts of its content that come before the text. */
  parts: JsonObject[];
  /** Fields of each tool call, by its id. */
  calls: Record<string, JsonObject>;
}

export function packReplay(replay: Replay): JsonObject {
  return { type: 'reasoning.encrypted', format: FORMAT, data: JSON.stringify(replay) };
}

/** The message as the provider sent it. It comes from the client, so it is still to be validated. */
export function unpackReplay(message: unknown): unknown {
  if (!isFields(message)) return message;
  const details = listOf(message.reasoning_details);
  const packed = details.find(({ format }) => format === FORMAT);
  if (!packed) return message;

  const replay = fieldsOf(parseJson(textOf(packed.data)));
  const others = details.filter((detail) => detail !== packed);
  const [parts, calls, text] = [listOf(replay.parts), listOf(message.tool_calls), textOf(message.content)];
  return {
    ...without(message, 'reasoning_details'),
    ...fieldsOf(replay.message),
    ...(others.length > 0 && { reasoning_details: others }),
    ...(parts.length > 0 && {
      content: [...parts, ...(text ? [{ type: 'text', text }] : [])],
      reasoning: undefined,
    }),
    ...(calls.length > 0 && {
      tool_calls: calls.map((call) => ({ ...call, ...fieldsOf(fieldsOf(replay.calls)[textOf(call.id)]) })),
    }),
  };
}
