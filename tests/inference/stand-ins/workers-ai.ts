import { chunk, sse, type Turn } from '../../support/model-server.ts';
import { KEY } from '../harness.ts';
import { chatProblem, repliesIn } from './chat.ts';
import { ARGUMENTS, refuse, standIn, THOUGHT, type Json } from './stand-in.ts';

interface Fault {
  status: number;
  code: number;
  message: string;
}

/** The model's stream, or its error. The first `limited` requests meet the rate limit. */
function service(limited: number) {
  let requests = 0;
  return (body: Json, session: unknown): Fault | string => {
    if (requests++ < limited)
      return { status: 429, code: 3021, message: 'rate limiting: inference request per min rate reached' };
    if (body.model !== '@cf/zai-org/glm-5.3')
      return { status: 400, code: 5007, message: `No such model ${body.model}` };
    const field =
      chatProblem(body, ['max_tokens', 'max_completion_tokens', 'reasoning_effort'], ['reasoning_content']) ??
      (body.messages.some(({ content }: Json) => typeof content !== 'string') && 'messages.content');
    if (field) return { status: 400, code: 5006, message: `Type mismatch of '/${field}'` };

    const first = repliesIn(body).length === 0;
    const name = first && body.tools?.[0].function.name;
    const deltas = [
      { reasoning_content: THOUGHT },
      name
        ? { tool_calls: [{ index: 0, id: 'call_1', function: { name, arguments: ARGUMENTS } }] }
        : { content: 'Done.' },
    ];
    // Only a request that reaches the same machine meets its cache.
    const prompt_tokens_details = { cached_tokens: session && !first ? 900 : 0 };
    return sse(
      { choices: [] },
      ...deltas.map((delta) => ({ ...chunk(delta), usage: { prompt_tokens: 0, completion_tokens: 1 } })),
      {
        response: '',
        usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100, prompt_tokens_details },
      },
      '[DONE]',
    );
  };
}

export function workersAiRest({ limited = 0 } = {}) {
  const run = service(limited);
  const fail = ({ status, ...error }: Fault): never => refuse(status, { success: false, errors: [error] });
  return standIn(({ path, headers, body }): Turn => {
    if (path !== '/v1/accounts/me/ai/v1/chat/completions')
      fail({ status: 404, code: 7003, message: 'No route for the URI' });
    if (headers.authorization !== `Bearer ${KEY}`)
      fail({ status: 401, code: 10_000, message: 'Authentication error' });
    const result = run(body, headers['x-session-affinity']);
    return typeof result === 'string' ? (response) => response.end(result) : fail(result);
  });
}

/** It throws its errors, with a code and no status. */
export function workersAiBinding({ limited = 0 } = {}) {
  const run = service(limited);
  return {
    async run(model: string, inputs: object, { extraHeaders }: Json) {
      const result = run(
        JSON.parse(JSON.stringify({ model, ...inputs })),
        extraHeaders?.['x-session-affinity'],
      );
      if (typeof result !== 'string') throw new Error(`${result.code}: ${result.message}`);
      return new Response(result);
    },
  };
}
