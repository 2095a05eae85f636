import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ToolCall {
  name: string;
  /** A string is sent as it is, so it may be malformed. */
  args?: object | string;
}

/** A reply: text, tool calls, or a function that writes the HTTP response itself. */
export type Turn =
  | string
  | ToolCall
  | ToolCall[]
  | { text?: string; calls?: ToolCall[]; usage?: { input: number; output: number } }
  | ((response: ServerResponse) => unknown);

export interface ChatMessage {
  role: string;
  content: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

export interface ModelRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: { model: string; messages: ChatMessage[]; tools?: { function: { name: string } }[] } & Record<
    string,
    unknown
  >;
}

/** Once a list runs out, the model says "Done." */
export type Script = Turn[] | ((request: ModelRequest, index: number) => Turn | Promise<Turn>);

export interface ModelServer {
  /** The value for OPENAI_BASE_URL. */
  url: string;
  /** Settings that make this server Molt's default model. */
  env: Record<string, string>;
  requests: ModelRequest[];
  close(): Promise<void>;
}

export const USAGE = { input: 100, output: 20 };

export const sse = (...events: (object | string)[]): string =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join('');

export const chunk = (delta: object, finish_reason: string | null = null): object => ({
  choices: [{ index: 0, delta, finish_reason }],
});

/** A turn that streams exactly these events. */
export const streams =
  (...events: (object | string)[]): Turn =>
  (response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(sse(...events));

/** A turn that answers with one JSON document. */
export const answers =
  (status: number, body: object, headers: Record<string, string> = {}): Turn =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

function eventsOf(turn: Exclude<Turn, (response: never) => unknown>, index: number): (object | string)[] {
  if (typeof turn === 'string') return eventsOf({ text: turn }, index);
  if (Array.isArray(turn) || 'name' in turn) return eventsOf({ calls: [turn].flat() }, index);
  const { text = '', calls = [], usage = USAGE } = turn;
  const pieces = (whole: string): string[] => whole.match(/[^]{1,40}/gu) ?? [];
  return [
    chunk({ role: 'assistant' }),
    ...pieces(text).map((content) => chunk({ content })),
    ...calls.flatMap(({ name, args = {} }, position) => [
      chunk({
        tool_calls: [
          { index: position, id: `call_${index}_${position}`, type: 'function', function: { name } },
        ],
      }),
      ...pieces(typeof args === 'string' ? args : JSON.stringify(args)).map((piece) =>
        chunk({ tool_calls: [{ index: position, function: { arguments: piece } }] }),
      ),
    ]),
    chunk({}, calls.length > 0 ? 'tool_calls' : 'stop'),
    { choices: [], usage: { prompt_tokens: usage.input, completion_tokens: usage.output } },
    '[DONE]',
  ];
}

/** A scripted OpenAI-compatible server on a loopback port. Any POST plays the next turn. */
export async function startModelServer(script: Script, models = ['scripted']): Promise<ModelServer> {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.method === 'GET') {
      response.statusCode = incoming.url === '/v1/models' ? 200 : 404;
      response.end(JSON.stringify({ data: models.map((id) => ({ id })) }));
      return;
    }
    const body = (await json(incoming)) as ModelRequest['body'];
    const request = { path: incoming.url!, headers: incoming.headers, body };
    const index = requests.push(request) - 1;
    const turn = Array.isArray(script) ? (script[index] ?? 'Done.') : await script(request, index);
    if (typeof turn === 'function') await turn(response);
    else response.writeHead(200, { 'content-type': 'text/event-stream' }).end(sse(...eventsOf(turn, index)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return {
    url,
    env: { CODEMODE_PROVIDER: 'openai-compatible', CODEMODE_MODEL: models[0] ?? '', OPENAI_BASE_URL: url },
    requests,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
