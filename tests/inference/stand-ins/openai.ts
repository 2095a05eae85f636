import * as z from 'zod';
import { KEY } from '../harness.ts';
import { chatProblem, chatReply } from './chat.ts';
import { ARGUMENTS, badField, namedEvents, refuse, sign, standIn, THOUGHT, type Json } from './stand-in.ts';

const EFFORTS: Record<string, string[]> = {
  'gpt-6-astra': ['low', 'medium', 'high', 'xhigh', 'max'],
  'gpt-4.1': [],
};

const error = (
  status: number,
  message: string,
  param: string | null = null,
  code: string | null = null,
): never => refuse(status, { error: { message, type: 'invalid_request_error', param, code } });
const unsupported = (param: string, more = ''): never =>
  error(
    400,
    `Unsupported parameter: '${param}' is not supported with this model.${more}`,
    param,
    'unsupported_parameter',
  );

function chat(body: Json, id: string) {
  const field = chatProblem(body, [
    'max_tokens',
    'max_completion_tokens',
    'reasoning_effort',
    'prompt_cache_key',
    'seed',
  ]);
  if (field) error(400, `Unknown parameter: '${field}'.`, field);
  if (EFFORTS[id]!.length > 0) {
    if ('max_tokens' in body) unsupported('max_tokens', " Use 'max_completion_tokens' instead.");
    if ('temperature' in body) unsupported('temperature');
    if (body.tools)
      error(
        400,
        `Function tools with reasoning_effort are not supported for ${id} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
        'reasoning_effort',
      );
  } else if (body.reasoning_effort) unsupported('reasoning_effort');
  return chatReply(body, { usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 } });
}

const any = z.unknown().optional();
const responsesSchema = z.strictObject({
  model: z.string(),
  input: z.array(z.unknown()),
  max_output_tokens: z.int().min(16).optional(),
  prompt_cache_key: z.string().max(64).optional(),
  tools: z.array(z.object({ type: z.literal('function'), name: z.string() })).optional(),
  ...{
    stream: any,
    store: any,
    instructions: any,
    reasoning: any,
    include: any,
    temperature: any,
    top_p: any,
  },
});

function checkItems({ input, store }: Json): void {
  input.forEach((item: Json, at: number) => {
    if (item.type === 'reasoning' && store === false && item.encrypted_content !== sign(item.id))
      error(
        404,
        `Item with id '${item.id}' not found. Items are not persisted when \`store\` is set to false.`,
        'input',
      );
    if (item.type !== 'function_call') return;
    if (item.id === 'fc_reasoned' && input[at - 1]?.type !== 'reasoning')
      error(
        400,
        `Item '${item.id}' of type 'function_call' was provided without its required 'reasoning' item.`,
        'input',
      );
    if (!input.some(({ type, call_id }: Json) => type === 'function_call_output' && call_id === item.call_id))
      error(400, `No tool output found for function call ${item.call_id}.`, 'input');
  });
}

function responses(body: Json, id: string) {
  const field = badField(responsesSchema, body);
  if (field) error(400, `Unknown parameter: '${field}'.`, field);
  const reasons = EFFORTS[id]!.length > 0;
  const effort = body.reasoning?.effort;
  if (reasons && 'temperature' in body) unsupported('temperature');
  if (!reasons && body.include) error(400, 'Encrypted content is not supported with this model.', 'include');
  if (effort && !EFFORTS[id]!.includes(effort))
    error(400, `Unsupported value: '${effort}' is not supported with the '${id}' model.`, 'reasoning.effort');
  checkItems(body);

  const first = !body.input.some(({ type }: Json) => type === 'function_call');
  const summary = body.reasoning?.summary ? [{ type: 'summary_text', text: THOUGHT }] : [];
  const encrypted = body.include?.includes('reasoning.encrypted_content') && {
    encrypted_content: sign('rs_1'),
  };
  const output: Json[] = [
    ...(reasons ? [{ type: 'reasoning', id: 'rs_1', summary, ...encrypted }] : []),
    first && body.tools
      ? {
          type: 'function_call',
          id: reasons ? 'fc_reasoned' : 'fc_1',
          call_id: 'call_1',
          name: body.tools[0].name,
          arguments: ARGUMENTS,
        }
      : {
          type: 'message',
          id: 'msg_1',
          role: 'assistant',
          status: 'completed',
          content: [{ type: 'output_text', text: 'Done.', annotations: [] }],
        },
  ];
  const usage = {
    input_tokens: 1000,
    input_tokens_details: first ? { cached_tokens: 0, cache_write_tokens: 900 } : { cached_tokens: 900 },
    output_tokens: 100,
    output_tokens_details: { reasoning_tokens: reasons ? 80 : 0 },
    total_tokens: 1100,
  };
  const response = { id: 'resp_1', object: 'response', model: id };
  return namedEvents([
    { type: 'response.created', response: { ...response, status: 'in_progress', error: null, output: [] } },
    ...output.flatMap((item, output_index) =>
      ['added', 'done'].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item })),
    ),
    {
      type: 'response.completed',
      response: { ...response, status: 'completed', error: null, output, usage },
    },
  ]);
}

function route(path: string, body: Json, id: string) {
  if (path === '/chat/completions') return chat(body, id);
  return path === '/responses' ? responses(body, id) : error(404, `Invalid URL (POST ${path})`);
}

export const openAi = () =>
  standIn(({ path, headers, body }) => {
    if (headers.authorization !== `Bearer ${KEY}`)
      error(401, 'Incorrect API key provided.', null, 'invalid_api_key');
    if (!EFFORTS[body.model])
      error(404, `The model \`${body.model}\` does not exist.`, null, 'model_not_found');
    return route(path.replace(/^\/v1/, ''), body, body.model);
  });

/** A deployment's name need not say what model it is. */
const DEPLOYMENTS: Record<string, string> = { 'gpt-6-astra': 'gpt-6-astra', production: 'gpt-6-astra' };

export const azure = () =>
  standIn(({ path, headers, body }) => {
    if (!path.startsWith('/openai/v1/'))
      refuse(404, { error: { code: '404', message: 'Resource not found' } });
    if (headers['api-key'] !== KEY && headers.authorization !== `Bearer ${KEY}`)
      refuse(401, { error: { code: '401', message: 'Access denied due to invalid subscription key.' } });
    const id =
      DEPLOYMENTS[body.model] ??
      refuse(404, {
        error: {
          code: 'DeploymentNotFound',
          message: 'The API deployment for this resource does not exist.',
        },
      });
    return route(path.slice('/openai/v1'.length), body, id);
  });
