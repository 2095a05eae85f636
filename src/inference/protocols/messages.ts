import * as z from 'zod';
import { validate } from '#core/validate.ts';
import { fitMessages } from './messages-fit.ts';
import { MessagesReply } from './messages-reply.ts';
import type { Protocol } from './protocol.ts';

// These schemas are allow-lists: a field that they do not name, such as `mcp_servers`, is dropped.

const cache_control = z.object({ type: z.literal('ephemeral'), ttl: z.string().optional() }).optional();
const text = z.object({ type: z.literal('text'), text: z.string(), cache_control });
const image = z.object({
  type: z.literal('image'),
  source: z.object({ type: z.literal('base64'), media_type: z.string(), data: z.string() }),
  cache_control,
});

const tool = z.object({
  type: z.literal('custom', { error: 'must be custom: only client-side tools are allowed' }).optional(),
  name: z.string(),
  description: z.string().optional(),
  input_schema: z.record(z.string(), z.unknown()),
  eager_input_streaming: z.boolean().optional(),
  strict: z.boolean().optional(),
  defer_loading: z.boolean().optional(),
  cache_control,
});

const toolReference = z.object({ type: z.literal('tool_reference'), tool_name: z.string() });

const block = z.discriminatedUnion('type', [
  text,
  image,
  z.object({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.object({ type: z.literal('redacted_thinking'), data: z.string() }),
  z.object({
    type: z.literal('tool_use'),
    id: z.string(),
    name: z.string(),
    input: z.unknown(),
    cache_control,
  }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: z
      .union([z.string(), z.array(z.discriminatedUnion('type', [text, image, toolReference]))])
      .optional(),
    is_error: z.boolean().optional(),
    cache_control,
  }),
  z.object({
    type: z.enum(['tool_addition', 'tool_removal']),
    tool: z.discriminatedUnion('type', [
      z.object({ type: z.literal('tool_reference'), name: z.string() }),
      z.object({ type: z.literal('tool_definition'), definition: tool }),
    ]),
    cache_control,
  }),
]);

const effort = z.string().nullish();
/** Clearing old content is free. Compaction has the provider run the model again, outside the reported usage. */
const contextEdit = z.looseObject({ type: z.string() });

const message = z.object({
  role: z.enum(['user', 'assistant', 'system']),
  output_config: z.object({ effort }).optional(),
  content: z.union([z.string(), z.array(block)], {
    error: 'must be text, thinking, client-side tool use, or images given inline',
  }),
});

const requestSchema = z.object({
  model: z.string(),
  stream: z.boolean().nullish(),
  max_tokens: z.int().min(1),
  system: z.union([z.string(), z.array(text)]).optional(),
  messages: z.array(message).min(1),
  tools: z.array(tool).optional(),
  tool_choice: z
    .object({
      type: z.enum(['auto', 'any', 'tool', 'none']),
      name: z.string().optional(),
      disable_parallel_tool_use: z.boolean().optional(),
    })
    .optional(),
  thinking: z
    .object({
      type: z.string(),
      budget_tokens: z.int().optional(),
      display: z.string().optional(),
      block_binding: z.object({ prefix_mismatch_behavior: z.string() }).optional(),
    })
    .optional(),
  output_config: z
    .object({ effort, format: z.unknown().optional(), task_budget: z.unknown().optional() })
    .optional(),
  context_management: z
    .object({
      edits: z.array(contextEdit).transform((edits) => edits.filter(({ type }) => type.startsWith('clear_'))),
    })
    .optional(),
  cache_control,
  temperature: z.number().optional(),
  top_k: z.int().optional(),
  top_p: z.number().optional(),
  stop_sequences: z.array(z.string()).optional(),
});

/** Anthropic's Messages. */
export const messages: Protocol = {
  api: 'anthropic-messages',
  parse(input) {
    const { model, stream, max_tokens, ...body } = validate('The request', requestSchema, input);
    return { model, maxTokens: max_tokens, stream: stream ?? false, body };
  },
  fit: fitMessages,
  reply: () => new MessagesReply(),
};
