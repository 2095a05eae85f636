import * as z from 'zod';
import { KEY } from '../harness.ts';
import {
  ARGUMENTS,
  badField,
  markedCache,
  namedEvents,
  refuse,
  sign,
  standIn,
  THOUGHT,
  type Asked,
  type Json,
} from './stand-in.ts';

const MODELS: Record<string, { adaptive: boolean; mostTokens: number }> = {
  'claude-sonnet-5-6': { adaptive: true, mostTokens: 128_000 },
  'claude-haiku-4-5': { adaptive: false, mostTokens: 64_000 },
};

const any = z.unknown().optional();
const schema = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(1),
  messages: z.array(z.strictObject({ role: z.string(), content: z.unknown(), output_config: any })).min(1),
  tools: z
    .array(
      z.looseObject({
        name: z.string().regex(/^[\w-]{1,128}$/),
        input_schema: z.object({ type: z.literal('object') }),
      }),
    )
    .optional(),
  temperature: z.number().max(1).optional(),
  output_config: z
    .object({ effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).optional() })
    .optional(),
  ...{ stream: any, system: any, thinking: any, tool_choice: any, top_p: any, top_k: any },
  ...{ stop_sequences: any, metadata: any, context_management: any, cache_control: any },
});

const error = (status: number, type: string, message: string): never =>
  refuse(status, { type: 'error', error: { type, message } });
const invalid = (message: string): never => error(400, 'invalid_request_error', message);

const blocksOf = (content: Json): Json[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

/** What a thinking block is bound to: all that came before it, wherever the cache markers were. */
function prefix({ system, tools, messages }: Json, length: number): string {
  const all = [
    blocksOf(system),
    tools,
    messages.slice(0, length).map((each: Json) => blocksOf(each.content)),
  ];
  return sign(JSON.stringify(all, (name, value) => (name === 'cache_control' ? undefined : value)));
}

function checkThinking({ body, headers }: Asked, adaptive: boolean): void {
  const { thinking, temperature, output_config, max_tokens } = body;
  const betas = String(headers['anthropic-beta']);
  if (thinking?.block_binding && !betas.includes('thinking-binding-controls-2026-08-01'))
    invalid('thinking.block_binding: Extra inputs are not permitted');
  if (body.context_management && !betas.includes('context-management-2025-06-27'))
    invalid('context_management: Extra inputs are not permitted');
  if (adaptive) {
    if (thinking && thinking.type !== 'adaptive')
      invalid(`"thinking.type.${thinking.type}" is not supported for this model.`);
    if (temperature !== undefined) invalid('`temperature` is deprecated for this model.');
    return;
  }
  if (thinking?.type === 'adaptive') invalid('adaptive thinking is not supported on this model');
  if (output_config?.effort) invalid('This model does not support the effort parameter.');
  if (thinking?.type !== 'enabled') return;
  if (thinking.budget_tokens < 1024)
    invalid('thinking.enabled.budget_tokens: Input should be greater than or equal to 1024');
  if (thinking.budget_tokens >= max_tokens)
    invalid('`max_tokens` must be greater than `thinking.budget_tokens`.');
  if ((temperature ?? 1) !== 1) invalid('`temperature` may only be set to 1 when thinking is enabled.');
}

function checkConversation(body: Json, thinks: boolean): void {
  body.messages.forEach(({ content }: Json, at: number) => {
    const blocks = blocksOf(content);
    const [first] = blocks;
    if (blocks.some(({ text }) => text === '')) invalid('messages: text content blocks must be non-empty');
    const results = blocksOf(body.messages[at + 1]?.content).map(({ tool_use_id }) => tool_use_id);
    for (const { id } of blocks.filter(({ type }) => type === 'tool_use')) {
      if (!results.includes(id))
        invalid(
          `messages.${at}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${id}.`,
        );
      if (thinks && first.type !== 'thinking')
        invalid(
          `messages.${at}.content.0.type: Expected \`thinking\` or \`redacted_thinking\`, but found \`${first.type}\`.`,
        );
    }
    const dropped = body.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block';
    if (first?.type === 'thinking' && !dropped && first.signature !== sign(prefix(body, at), first.thinking))
      invalid(
        `messages.${at}.content.0: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`,
      );
  });
}

/** The Messages API itself, for whoever serves it. `billed` is added to the usage. */
export function claude(billed: object = {}) {
  const cache = markedCache();
  return (asked: Asked, id: string) => {
    const { body } = asked;
    const { adaptive, mostTokens } = MODELS[id] ?? error(404, 'not_found_error', `model: ${id}`);
    const field = badField(schema, body);
    if (field) invalid(`${field}: Extra inputs are not permitted`);
    if (body.max_tokens > mostTokens)
      invalid(
        `max_tokens: ${body.max_tokens} > ${mostTokens}, which is the maximum allowed number of output tokens for ${id}`,
      );
    const thinks = adaptive || body.thinking?.type === 'enabled';
    checkThinking(asked, adaptive);
    checkConversation(body, thinks);
    const { markers, read, write, fresh } = cache(body);
    if (markers > 4) invalid(`A maximum of 4 blocks with cache_control may be provided. Found ${markers}.`);

    const calls = body.tools && body.messages.length === 1;
    const thinking = adaptive && body.thinking?.display !== 'summarized' ? '' : THOUGHT;
    const signature = sign(prefix(body, body.messages.length), thinking);
    const blocks: [object, ...object[]][] = [
      [
        { type: 'thinking', thinking: '', signature: '' },
        { type: 'thinking_delta', thinking },
        { type: 'signature_delta', signature },
      ],
      calls
        ? [
            { type: 'tool_use', id: 'toolu_01', name: body.tools[0].name, input: {} },
            { type: 'input_json_delta', partial_json: ARGUMENTS },
          ]
        : [
            { type: 'text', text: '' },
            { type: 'text_delta', text: 'Done.' },
          ],
    ];
    const usage = { input_tokens: fresh, cache_read_input_tokens: read, cache_creation_input_tokens: write };
    return namedEvents([
      {
        type: 'message_start',
        message: {
          id: 'msg_01',
          type: 'message',
          role: 'assistant',
          model: id,
          content: [],
          usage: { ...usage, output_tokens: 1 },
        },
      },
      { type: 'ping' },
      ...blocks
        .slice(thinks ? 0 : 1)
        .flatMap(([content_block, ...deltas], index) => [
          { type: 'content_block_start', index, content_block },
          ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
          { type: 'content_block_stop', index },
        ]),
      {
        type: 'message_delta',
        delta: { stop_reason: calls ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: 100, output_tokens_details: { thinking_tokens: thinks ? 80 : 0 }, ...billed },
      },
      { type: 'message_stop' },
    ]);
  };
}

export function anthropic() {
  const answer = claude();
  return standIn((asked) => {
    if (asked.path !== '/v1/messages') error(404, 'not_found_error', 'Not Found');
    if (asked.headers['x-api-key'] !== KEY) error(401, 'authentication_error', 'invalid x-api-key');
    if (!asked.headers['anthropic-version']) invalid('anthropic-version: header is required');
    return answer(asked, asked.body.model);
  });
}
