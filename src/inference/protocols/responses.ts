import * as z from 'zod';
import { validate } from '#core/validate.ts';
import { fieldsOf, listOf } from '#core/value/untyped-json.ts';
import type { JsonObject } from '../json.ts';
import { effortWord } from './fitting.ts';
import type { Protocol, Target } from './protocol.ts';
import { ResponsesReply } from './responses-reply.ts';

// These schemas are allow-lists: a field that they do not name, such as `previous_response_id`, is dropped.

const part = z.discriminatedUnion('type', [
  z.object({
    type: z.enum(['input_text', 'output_text', 'summary_text', 'reasoning_text', 'text']),
    text: z.string(),
    annotations: z.array(z.never()).optional().catch([]),
  }),
  z.object({ type: z.literal('refusal'), refusal: z.string() }),
  z.object({
    type: z.literal('input_image'),
    image_url: z.string().startsWith('data:'),
    detail: z.string().optional(),
  }),
]);
const content = z.union([z.string(), z.array(part)], { error: 'must be text, or images given inline' });

const named = { name: z.string(), description: z.string().optional() };
const clientTool = z.object({
  type: z.enum(['function', 'custom']),
  ...named,
  parameters: z.unknown().optional(),
  strict: z.boolean().nullish(),
  format: z.unknown().optional(),
  defer_loading: z.boolean().optional(),
});
const onClient = { execution: z.literal('client') };
const tool = z.union(
  [
    clientTool,
    z.object({ type: z.literal('namespace'), ...named, tools: z.array(clientTool) }),
    z.object({
      type: z.literal('tool_search'),
      ...onClient,
      description: z.string().optional(),
      parameters: z.unknown().optional(),
    }),
  ],
  { error: 'must be a function: only client-side tools are allowed' },
);

const role = z.enum(['system', 'developer', 'user', 'assistant']);
const id = z.string().nullish();
const paired = { id, call_id: z.string(), status: z.string().nullish() };
const call = { ...paired, name: z.string(), namespace: z.string().nullish() };

const item = z.union([
  z.object({
    type: z.literal('message').optional(),
    id,
    status: paired.status,
    role,
    content,
    phase: z.string().nullish(),
  }),
  z.object({
    type: z.literal('reasoning'),
    id,
    summary: z.array(part),
    content: z.array(part).nullish(),
    encrypted_content: z.string().nullish(),
  }),
  z.object({ type: z.literal('function_call'), ...call, arguments: z.string() }),
  z.object({ type: z.literal('custom_tool_call'), ...call, input: z.string() }),
  z.object({ type: z.enum(['function_call_output', 'custom_tool_call_output']), ...paired, output: content }),
  z.object({ type: z.literal('configuration_update'), reasoning: z.object({ effort: z.string() }) }),
  z.object({ type: z.literal('additional_tools'), id, role, tools: z.array(tool) }),
  z.object({ type: z.literal('tool_search_call'), ...paired, ...onClient, arguments: z.unknown() }),
  z.object({ type: z.literal('tool_search_output'), ...paired, ...onClient, tools: z.array(tool) }),
]);

const requestSchema = z.object({
  model: z.string(),
  stream: z.boolean().nullish(),
  instructions: z.string().nullish(),
  input: z.union([z.string(), z.array(item)], {
    error: 'must be messages, reasoning and client-side tool calls',
  }),
  tools: z.array(tool).optional(),
  tool_choice: z
    .union([z.enum(['auto', 'none', 'required']), clientTool.pick({ type: true, name: true })])
    .optional(),
  parallel_tool_calls: z.boolean().optional(),
  max_output_tokens: z.int().min(1).nullish(),
  reasoning: z
    .object({ effort: z.string().nullish(), summary: z.string().nullish(), context: z.string().nullish() })
    .nullish(),
  include: z.array(z.literal('reasoning.encrypted_content')).optional(),
  text: z.object({ verbosity: z.string().optional(), format: z.unknown().optional() }).nullish(),
  prompt_cache_key: z.string().optional(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
});

/** OpenAI refuses a lower limit. */
const LEAST_OUTPUT_TOKENS = 16;

function fit(body: JsonObject, { model: { effort }, entry, outputTokens, session }: Target): JsonObject {
  const reasoning = {
    // Without a summary, a model that thinks for minutes looks like a provider that has gone silent.
    ...(entry?.reasoning && { summary: 'auto' }),
    ...fieldsOf(body.reasoning),
    ...(effort && { effort: effortWord(entry, effort) }),
  };
  const reasons = entry?.reasoning !== false;
  return {
    prompt_cache_key: session,
    ...body,
    ...(effort &&
      Array.isArray(body.input) && {
        input: listOf(body.input).filter(({ type }) => type !== 'configuration_update'),
      }),
    reasoning: reasons && Object.keys(reasoning).length > 0 ? reasoning : undefined,
    // Reasoning that is not stored can go back only in this form.
    include: reasons ? ['reasoning.encrypted_content'] : undefined,
    max_output_tokens: Math.max(outputTokens, LEAST_OUTPUT_TOKENS),
    store: false,
  };
}

/** OpenAI's Responses. Nothing is stored with the provider, so every request shows its whole cost. */
export const responses: Protocol = {
  api: 'openai-responses',
  parse(input) {
    const { model, stream, max_output_tokens, ...body } = validate('The request', requestSchema, input);
    return { model, maxTokens: max_output_tokens ?? null, stream: stream ?? false, body };
  },
  fit,
  reply: () => new ResponsesReply(),
};
