import { KEY } from '../harness.ts';
import { claude } from './anthropic.ts';
import { callsIn, chatProblem, chatReply, repliesIn } from './chat.ts';
import { markedCache, refuse, sign, standIn, THOUGHT, type Json } from './stand-in.ts';

const UNSIGNED = 'Function call is missing a thought_signature in functionCall parts.';
const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Google's endpoint for OpenAI's clients. Thinking is in the total, and not in the completion. */
export const gemini = () =>
  standIn(({ path, headers, body }) => {
    const invalid = (message: string): never =>
      refuse(400, [{ error: { code: 400, message, status: 'INVALID_ARGUMENT' } }]);
    if (!path.endsWith('/chat/completions')) refuse(404, {});
    if (headers.authorization !== `Bearer ${KEY}`) invalid('API key not valid. Please pass a valid API key.');
    const field = chatProblem(body, ['max_tokens', 'max_completion_tokens', 'reasoning_effort']);
    if (field) invalid(`Invalid JSON payload received. Unknown name "${field}": Cannot find field.`);
    for (const { extra_content } of callsIn(body)) {
      const signature = extra_content?.google?.thought_signature ?? invalid(UNSIGNED);
      if (![sign('gemini'), 'skip_thought_signature_validator'].includes(signature))
        invalid('Corrupted thought signature.');
    }
    return chatReply(body, {
      call: { index: undefined, extra_content: { google: { thought_signature: sign('gemini') } } },
      calledReason: 'stop',
      usage: { prompt_tokens: 1000, completion_tokens: 20, total_tokens: 1100 },
    });
  });

/** It bills what it says that it does, wraps its providers' errors, and passes their rules on. */
export function openRouter() {
  const billed = { cost: 0.0125, is_byok: false };
  const [messages, cache] = [claude(billed), markedCache()];
  return standIn((asked) => {
    const { path, headers, body } = asked;
    if (headers.authorization !== `Bearer ${KEY}`)
      refuse(401, { error: { code: 401, message: 'No auth credentials found' } });
    if (path === '/v1/messages')
      return messages(asked, body.model.replace('anthropic/', '').replace('.', '-'));
    const field = chatProblem(
      body,
      ['max_tokens', 'reasoning', 'reasoning_effort'],
      ['reasoning', 'reasoning_details'],
    );
    if (field) refuse(400, { error: { code: 400, message: `Invalid input: ${field}` } });

    const isClaude = body.model.startsWith('anthropic/');
    const detail = isClaude
      ? {
          type: 'reasoning.text',
          text: THOUGHT,
          signature: sign(THOUGHT),
          format: 'anthropic-claude-v1',
          index: 0,
        }
      : {
          type: 'reasoning.encrypted',
          data: sign('gemini'),
          id: 'call_1',
          format: 'google-gemini-v1',
          index: 0,
        };
    if (repliesIn(body).some((reply) => !same(reply.reasoning_details, [detail]))) {
      const raw = JSON.stringify({ error: { message: UNSIGNED } });
      refuse(400, { error: { code: 400, message: 'Provider returned error', metadata: { raw } } });
    }
    const { read, write } = cache(body);
    const usage = {
      prompt_tokens: 1000,
      prompt_tokens_details: { cached_tokens: read, cache_write_tokens: write },
      completion_tokens: 100,
      completion_tokens_details: { reasoning_tokens: 80 },
      total_tokens: 1100,
      ...billed,
    };
    return chatReply(body, { thinking: [{ reasoning: THOUGHT, reasoning_details: [detail] }], usage });
  });
}

/** Its thinking is a part of the content, and it takes no field that it does not know. */
export const mistral = () =>
  standIn(({ body }) => {
    const field =
      chatProblem(body, ['max_tokens', 'reasoning_effort']) ?? ('stream_options' in body && 'stream_options');
    const detail = [
      {
        type: 'extra_forbidden',
        loc: ['body', ...String(field).split('.')],
        msg: 'Extra inputs are not permitted',
      },
    ];
    if (field) refuse(422, { object: 'error', message: { detail }, type: 'invalid_request_error' });
    const part = (text: string): Json => ({ type: 'thinking', thinking: [{ type: 'text', text }] });
    return chatReply(
      { ...body, stream_options: { include_usage: true } },
      {
        thinking: THOUGHT.split(/(?= )/).map((word) => ({ content: [part(word)] })),
        usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 },
      },
    );
  });

/** llama.cpp's server, which ignores fields that it does not know. Without `jinja` it has no tools. */
export const llamaCpp = ({ jinja = true } = {}) =>
  standIn(({ path, body }) => {
    const failed = (message: string): never =>
      refuse(500, { error: { code: 500, message, type: 'server_error' } });
    if (path !== '/v1/chat/completions')
      refuse(404, { error: { code: 404, message: 'File Not Found', type: 'not_found_error' } });
    if (body.tools && !jinja) failed('tools param requires --jinja flag');
    if (JSON.stringify(body.messages).includes('"image_url"'))
      failed(
        'image input is not supported - hint: if this is unexpected, you may need to provide the mmproj',
      );
    const usage = {
      prompt_tokens: 1000,
      prompt_tokens_details: { cached_tokens: repliesIn(body).length * 900 },
      completion_tokens: 100,
      total_tokens: 1100,
    };
    return chatReply(body, {
      thinking: body.reasoning_effort === 'none' ? [] : [{ reasoning_content: THOUGHT }],
      usage,
    });
  });
