import * as z from 'zod';
import { validate } from '#core/validate.ts';
import { fitChat } from './chat-fit.ts';
import { unpackReplay } from './chat-replay.ts';
import { ChatReply } from './chat-reply.ts';
import type { Protocol } from './protocol.ts';

// These schemas are allow-lists: a field that they do not name, such as `web_search_options`, is dropped.

/** Clients send back a reply's message as they got it, nulls and all. */
const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);

const text = z.object({ type: z.literal('text'), text: z.string() });
const signed = z.record(z.string(), z.object({ thought_signature: z.string().optional() }));

const part = z.discriminatedUnion('type', [
  text,
  z.object({ type: z.literal('thinking'), thinking: z.array(text) }),
  z.object({ type: z.literal('image_url'), image_url: z.object({ url: z.string().startsWith('data:') }) }),
]);

/** Workers AI refuses null, and many chat templates take only a string. */
const content = z
  .union([z.string(), z.array(part)], { error: 'must be text, or images given inline' })
  .nullish()
  .transform((value) =>
    Array.isArray(value) && value.every((item) => item.type === 'text')
      ? value.map(({ text }) => text).join('\n')
      : (value ?? ''),
  );

const clientSide = z.literal('function', { error: 'must be function: only client-side tools are allowed' });

const thinkingBlock = z.object({
  type: z.enum(['thinking', 'redacted_thinking']),
  thinking: optional(z.string()),
  signature: optional(z.string()),
  data: optional(z.string()),
});

const message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content,
  name: optional(z.string()),
  tool_call_id: optional(z.string()),
  tool_calls: optional(
    z.array(
      z.object({
        id: z.string(),
        type: clientSide,
        function: z.object({ name: z.string(), arguments: z.string() }),
        extra_content: optional(signed),
      }),
    ),
  ),
  reasoning: optional(z.string()),
  reasoning_content: optional(z.string()),
  reasoning_text: optional(z.string()),
  reasoning_details: optional(z.array(z.unknown())),
  thinking_blocks: optional(z.array(thinkingBlock)),
  extra_content: optional(signed),
});

const tool = z.object({
  type: clientSide,
  function: z.object({
    name: z.string(),
    description: z.string().optional(),
    parameters: z.unknown().optional(),
    strict: z.boolean().optional(),
  }),
});

const requestSchema = z.object({
  model: z.string(),
  stream: z.boolean().nullish(),
  messages: z.array(z.preprocess(unpackReplay, message)).min(1),
  tools: z.array(tool).optional(),
  tool_choice: z
    .union([
      z.enum(['auto', 'none', 'required']),
      z.object({ type: clientSide, function: z.object({ name: z.string() }) }),
    ])
    .optional(),
  parallel_tool_calls: z.boolean().optional(),
  max_tokens: z.int().min(1).nullish(),
  max_completion_tokens: z.int().min(1).nullish(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
  frequency_penalty: z.number().optional(),
  presence_penalty: z.number().optional(),
  response_format: z
    .object({ type: z.enum(['text', 'json_object', 'json_schema']), json_schema: z.unknown().optional() })
    .optional(),
  seed: z.int().optional(),
  stop: z.union([z.string(), z.array(z.string())]).optional(),
  reasoning_effort: z.string().optional(),
  reasoning: z.object({ effort: z.string().optional() }).optional(),
});

/** OpenAI's chat completions. */
export const chat: Protocol = {
  api: 'openai-completions',
  parse(input) {
    const { model, stream, max_tokens, max_completion_tokens, ...body } = validate(
      'The request',
      requestSchema,
      input,
    );
    return {
      model,
      maxTokens: max_completion_tokens ?? max_tokens ?? null,
      stream: stream ?? false,
      body,
    };
  },
  fit: fitChat,
  reply: (model) => new ChatReply(model.id),
};
