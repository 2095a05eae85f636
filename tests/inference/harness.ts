import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { onTestFinished } from 'vitest';
import type { Effort } from '#core/agent/model.ts';
import { readSettings } from '#core/settings/settings.ts';
import { tokenBudgetOf } from '#core/settings/token-budget.ts';
import { Ledger } from '#inference/ledger.ts';
import { chooseModel } from '#inference/providers.ts';
import { handleProxy } from '#inference/proxy.ts';
import { signRunToken } from '#inference/token.ts';
import { startModelServer, type Script } from '../support/model-server.ts';

export const SECRET = 'made-up-proxy-secret';
export const KEY = 'made-up-provider-key';

export interface ProxyOptions {
  /** Settings, given the model server's address. */
  env?: (url: string) => Record<string, string>;
  ai?: object;
  effort?: Effort;
  /** A concurrent test must give its own. */
  onTestFinished?: typeof onTestFinished;
}

export const ANTHROPIC: ProxyOptions = {
  env: (url) => ({
    CODEMODE_PROVIDER: 'anthropic',
    CODEMODE_MODEL: 'claude-haiku-4-5',
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: new URL(url).origin,
  }),
};

export const withSettings = (env: Record<string, string>): ProxyOptions => ({ env: () => env });

export async function closedPort(): Promise<string> {
  const server = await startModelServer([]);
  await server.close();
  return server.url;
}

/** The proxy and one run's ledger, on a loopback port in front of a scripted model. */
export async function startProxy(script: Script, { env, ai, effort, ...test }: ProxyOptions = {}) {
  const upstream = await startModelServer(script);
  const settings = readSettings({
    ...upstream.env,
    OPENAI_API_KEY: KEY,
    MOLT_PROXY_SECRET: SECRET,
    ...env?.(upstream.url),
  });
  const inference = { settings, ai: ai as Ai | undefined };
  const model = (await chooseModel(inference, undefined, { effort }))!;
  const budget = tokenBudgetOf(settings);
  const notes: string[] = [];
  const ledger = new Ledger({
    model,
    tokenBudget: budget,
    save() {},
    onUsage() {},
    onNote: (note) => notes.push(note),
  });
  const token = await signRunToken(SECRET, { run: 'run', model: `${model.provider}/${model.id}`, budget });

  const server = createServer(async (incoming, outgoing) => {
    const gone = new AbortController();
    outgoing.on('close', () => gone.abort());
    const request = new Request(`http://proxy${incoming.url}`, {
      method: incoming.method,
      headers: incoming.headers,
      body: incoming.method === 'POST' ? Readable.toWeb(incoming) : null,
      duplex: 'half',
      signal: gone.signal,
    } as RequestInit);
    const response = await handleProxy(request, { ...inference, ledgerOf: () => ledger, waitUntil() {} });
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    await pipeline(response.body!, outgoing).catch(() => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/ai/v1`;
  (test.onTestFinished ?? onTestFinished)(async () => {
    server.closeAllConnections();
    server.close();
    await upstream.close();
  });

  const defaultPath = model.provider === 'anthropic' ? '/messages' : '/chat/completions';
  const post = (body: object = {}, { path = defaultPath, ...init }: RequestInit & { path?: string } = {}) =>
    fetch(baseUrl + path, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({
        model: model.id,
        stream: true,
        max_tokens: 1000,
        messages: [{ role: 'user', content: 'Hi' }],
        ...body,
      }),
      ...init,
    });
  const ask = async (body?: object) => readReply(await (await post(body)).text());
  return { requests: upstream.requests, inference, ledger, notes, token, model, baseUrl, post, ask };
}

/** What a strict chat completions client makes of a response. */
export function readReply(body: string) {
  const lines = body.startsWith('{')
    ? [body]
    : Array.from(body.matchAll(/^data: (\{.*)$/gm), (match) => match[1]!);
  const events = lines.map((line) => JSON.parse(line));
  const choices = events.flatMap((event) => event.choices ?? []);
  const join = (field: string): string => choices.map(({ delta }) => delta[field] ?? '').join('');
  const deltas = choices.flatMap(({ delta }) => delta.tool_calls ?? []);
  return {
    text: join('content'),
    reasoning: join('reasoning') + join('reasoning_content'),
    calls: deltas.map((call) => [call.function.name, call.function.arguments]),
    ids: deltas.map(({ id }) => id),
    finish: choices.at(-1)?.finish_reason,
    error: events.find((event) => event.error)?.error.message as string | undefined,
  };
}

/** A Messages stream with these content blocks, as events. */
export function anthropicEvents(
  blocks: [start: object, delta: object][],
  stop_reason = 'end_turn',
): object[] {
  const usage = {
    input_tokens: 100,
    cache_read_input_tokens: 1000,
    cache_creation_input_tokens: 200,
    output_tokens: 1,
  };
  return [
    { type: 'message_start', message: { id: 'msg', type: 'message', role: 'assistant', content: [], usage } },
    { type: 'ping' },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage: { input_tokens: null, output_tokens: 50 } },
    { type: 'message_stop' },
  ];
}

export const anthropicText = (text: string): object[] =>
  anthropicEvents([
    [
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ],
  ]);
