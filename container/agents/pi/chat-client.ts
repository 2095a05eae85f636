import { createParser } from 'eventsource-parser';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';

// Takes the place of the `openai` package in the runner's bundle, as that is slow to load.

interface Options {
  apiKey: string;
  baseURL: string;
  defaultHeaders: Record<string, string>;
}

interface Reply {
  data: AsyncIterable<object>;
  response: { status: number; headers: Map<string, unknown> };
}

interface Endpoint {
  create(body: object, options: { signal?: AbortSignal }): { withResponse(): Promise<Reply> };
}

async function* chunksOf(response: IncomingMessage): AsyncGenerator<object> {
  const received: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => received.push(data) });
  for await (const piece of response.setEncoding('utf8')) {
    parser.feed(piece as string);
    for (const data of received.splice(0)) {
      if (data === '[DONE]') return;
      const chunk = JSON.parse(data) as { error?: { message: string } };
      if (chunk.error) throw new Error(chunk.error.message);
      yield chunk;
    }
  }
}

async function post(
  { apiKey, baseURL, defaultHeaders }: Options,
  path: string,
  body: object,
  signal?: AbortSignal,
): Promise<Reply> {
  const { request } = await (baseURL.startsWith('https:') ? import('node:https') : import('node:http'));
  const headers = {
    ...defaultHeaders,
    authorization: `Bearer ${apiKey}`,
    'content-type': 'application/json',
    // A connection that is kept may be closed by the proxy just as it is used again.
    connection: 'close',
  };
  const call = request(baseURL.replace(/\/+$/, '') + path, {
    method: 'POST',
    headers,
    signal,
  });
  // A failure after the reply has begun is met by whoever reads it.
  call.on('error', () => {}).end(JSON.stringify(body));
  const [response] = (await once(call, 'response')) as [IncomingMessage];
  const { statusCode: status = 0 } = response;
  if (status !== 200) throw new Error(`${status} ${await text(response)}`);
  return {
    data: chunksOf(response),
    response: { status, headers: new Map(Object.entries(response.headers)) },
  };
}

/**
 * What pi uses of the `openai` package, whose place this takes in the runners' bundles. It talks
 * only to Molt's proxy. The package and the `fetch` under it cost a runner more than all else that it does.
 */
export default class ChatClient {
  readonly chat: { completions: Endpoint };
  readonly responses: Endpoint;

  constructor(options: Options) {
    const at = (path: string): Endpoint => ({
      create: (body, { signal }) => ({ withResponse: () => post(options, path, body, signal) }),
    });
    this.chat = { completions: at('/chat/completions') };
    this.responses = at('/responses');
  }
}
