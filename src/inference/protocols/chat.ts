import * as z from 'zod';
import { validate } from '#core/validate.ts';
import { ChatReply } from './chat-reply.ts';
import type { Protocol } from './protocol.ts';

// These schemas are allow-lists: a field that they do not name, such as `web_search_options`, is dropped.

const part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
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

const message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content,
  name: z.string().optional(),
  tool_call_id: z.string().optional(),
  tool_calls: z
    .array(
      z.object({
        id: z.string(),
        type: clientSide,
        function: z.object({ name: z.string(), arguments: z.string() }),
      }),
    )
    .optional(),
  reasoning: z.string().optional(),
  reasoning_content: z.string().optional(),
  reasoning_details: z.array(z.unknown()).optional(),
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
  stream: z.literal(true, { error: 'must be true' }),
  messages: z.array(message).min(1),
  tools: z.array(tool).optional(),
  tool_choice: z
    .union([
      z.enum(['auto', 'none', 'required']),
      z.object({ type: clientSide, function: z.object({ name: z.string() }) }),
    ])
    .optional(),
  parallel_tool_calls: z.boolean().optional(),
  max_tokens: z.int().min(1).optional(),
  max_completion_tokens: z.int().min(1).optional(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
  seed: z.int().optional(),
  stop: z.union([z.string(), z.array(z.string())]).optional(),
  reasoning_effort: z.string().optional(),
});

/** OpenAI's chat completions. */
export const chat: Protocol = {
  api: 'openai-completions',
  parse(input) {
    const { model, max_tokens, max_completion_tokens, ...body } = validate(
      'The request',
      requestSchema,
      input,
    );
    return {
      model,
      maxTokens: max_completion_tokens ?? max_tokens ?? null,
      body: { ...body, stream_options: { include_usage: true } },
    };
  },
  reply: (model) => new ChatReply(model.id),
};
