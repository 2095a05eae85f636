import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { signRunToken } from '#inference/token.ts';
import { answers, chunk, sse, streams } from '../support/model-server.ts';
import { ANTHROPIC, anthropicText, KEY, SECRET, startProxy, withSettings } from './harness.ts';

test("only a live run's own token opens the proxy", async () => {
  const { post, token, ledger, requests } = await startProxy([]);
  const foreign = await signRunToken('another secret', { run: 'run', model: 'scripted', budget: 1 });
  for (const bad of ['', SECRET, KEY, foreign, `${token}x`, `e30.${token.split('.')[1]}`]) {
    expect((await post({}, { headers: { authorization: `Bearer ${bad}` } })).status).toBe(401);
  }
  expect(ledger.reached()).toBe(false);
  await (await post({}, { headers: { 'x-api-key': token } })).text();
  ledger.close();
  expect((await post()).status).toBe(401);
  expect(requests).toHaveLength(1);
});

test('other paths, protocols and models are refused at no cost', async () => {
  const { post, requests, ledger } = await startProxy([], ANTHROPIC);
  expect((await post({}, { path: '/embeddings' })).status).toBe(404);
  expect((await post({}, { path: '/chat/completions' })).status).toBe(403);
  expect((await post({ model: 'scripted:online' })).status).toBe(403);
  expect((await post({}, { body: '{' })).status).toBe(400);
  expect(requests).toEqual([]);
  expect(ledger.usage()).toEqual({ inputTokens: 0, outputTokens: 0, costUsd: 0 });
  expect(ledger.takeFailure()).toBeNull();
});

const URL_TO_FETCH = 'https://example.invalid/a';
const saying = (part: object) => ({ messages: [{ role: 'user', content: [part] }] });

test('nothing in a chat request makes the provider fetch or search', async () => {
  const { post, ask, requests } = await startProxy([]);
  expect((await post({ tools: [{ type: 'web_search' }] })).status).toBe(400);
  expect((await post(saying({ type: 'image_url', image_url: { url: URL_TO_FETCH } }))).status).toBe(400);
  await ask({ web_search_options: {}, plugins: [{ id: 'web' }], models: ['other'], n: 50 });
  expect(requests.map(({ body }) => Object.keys(body).sort())).toEqual([
    ['max_tokens', 'messages', 'model', 'stream', 'stream_options'],
  ]);
});

test('nothing in a Messages request makes the provider fetch or search', async () => {
  const { post, ask, requests } = await startProxy([streams(...anthropicText('Hi'))], ANTHROPIC);
  const image = { type: 'image', source: { type: 'url', url: URL_TO_FETCH } };
  expect(
    (await post({ tools: [{ type: 'web_fetch_20250910', name: 'web_fetch', input_schema: {} }] })).status,
  ).toBe(400);
  expect((await post(saying({ type: 'tool_result', tool_use_id: 'a', content: [image] }))).status).toBe(400);
  await ask({ mcp_servers: [{ url: URL_TO_FETCH }], container: 'a' });
  expect(requests.map(({ body }) => Object.keys(body).sort())).toEqual([
    ['max_tokens', 'messages', 'model', 'stream'],
  ]);
});

test('text reaches the client while the model is still writing, and leaving cancels the request', async () => {
  const cancelled = Promise.withResolvers();
  const { post, ledger } = await startProxy([
    (response) => {
      response.write(sse(chunk({ content: 'early' })));
      cancelled.resolve(once(response, 'close'));
    },
  ]);
  const reader = (await post()).body!.getReader();
  expect(new TextDecoder().decode((await reader.read()).value)).toContain('early');
  await reader.cancel();
  await cancelled.promise;
  await vi.waitFor(() =>
    expect(ledger.usage()).toMatchObject({ outputTokens: 0, unreported: { requests: 1 } }),
  );
  expect(ledger.takeFailure()).toBeNull();
});

test('only reported usage is counted, and a reply without any is shown as unknown', async () => {
  const { ask, ledger } = await startProxy(['Hi', streams(chunk({ content: 'Hi' }, 'stop'))]);
  await ask();
  expect(ledger.usage()).toEqual({ inputTokens: 100, outputTokens: 20, costUsd: null });
  await ask();
  expect(ledger.usage()).toEqual({
    inputTokens: 100,
    outputTokens: 20,
    costUsd: null,
    unreported: { requests: 1, mostUsd: null },
  });
});

test('a spent budget stops requests before they reach the provider', async () => {
  const { ask, ledger, requests } = await startProxy(() => 'Hi', withSettings({ MOLT_TOKEN_BUDGET: '500' }));
  while (!(await ask()).error);
  expect(requests).toHaveLength(2);
  expect(requests[0]!.body.max_tokens).toBeLessThan(500);
  expect(ledger.takeFailure()?.reason).toBe('budget');
});

test.each([
  ['streamed', streams(...anthropicText('Hello'))],
  [
    'whole',
    answers(200, {
      type: 'message',
      content: [{ type: 'text', text: 'Hello' }],
      stop_reason: 'end_turn',
      usage: {
        input_tokens: 100,
        cache_read_input_tokens: 1000,
        cache_creation_input_tokens: 200,
        output_tokens: 50,
      },
    }),
  ],
])("Anthropic's %s reply is relayed, with cached tokens at their own prices", async (_, turn) => {
  const { post, ledger, requests, token } = await startProxy([turn], ANTHROPIC);
  expect(await (await post()).text()).toMatch(/^event: message_start[^]*"Hello"[^]*event: message_stop/);
  expect(requests[0]).toMatchObject({ path: '/v1/messages', headers: { 'x-api-key': KEY } });
  expect(JSON.stringify(requests)).not.toContain(token);
  expect(ledger.usage()).toEqual({
    inputTokens: 1300,
    outputTokens: 50,
    costUsd: 0.0007,
    cacheReadTokens: 1000,
    cacheWriteTokens: 200,
  });
});

const WORKERS_AI_STREAM = [
  { choices: [] },
  { ...chunk({ reasoning: 'Hm' }), usage: { prompt_tokens: 1000, completion_tokens: 1 } },
  { ...chunk({ reasoning_content: 'm.' }), usage: { prompt_tokens: 0, completion_tokens: 1 } },
  { ...chunk({ content: 'Hello' }), usage: { prompt_tokens: 0, completion_tokens: 1 } },
  {
    response: '',
    usage: { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 500 } },
  },
];
const WORKERS_AI = { CODEMODE_PROVIDER: 'cloudflare-workers-ai', CODEMODE_MODEL: '' };

test('Workers AI over REST gets no null content, and its stream is made strict and counted once', async () => {
  const { ask, ledger, requests } = await startProxy([streams(...WORKERS_AI_STREAM)], {
    env: (url) => ({
      ...WORKERS_AI,
      CLOUDFLARE_BASE_URL: url,
      CLOUDFLARE_ACCOUNT_ID: 'me',
      CLOUDFLARE_API_KEY: KEY,
    }),
  });
  const reply = await ask({ messages: [{ role: 'assistant', content: null }] });
  expect(reply).toMatchObject({ text: 'Hello', reasoning: 'Hmm.', finish: 'stop' });
  expect(requests[0]).toMatchObject({
    path: '/v1/accounts/me/ai/v1/chat/completions',
    headers: { authorization: `Bearer ${KEY}` },
    body: { messages: [{ content: '' }] },
  });
  expect(ledger.usage()).toEqual({
    inputTokens: 1000,
    outputTokens: 100,
    costUsd: 0.00127,
    cacheReadTokens: 500,
  });
});

test('the Workers AI binding needs no key, and its errors are diagnosed', async () => {
  const run = vi
    .fn()
    .mockResolvedValueOnce(new Response(sse(...WORKERS_AI_STREAM)))
    .mockRejectedValue(new Error('3036: You have used up your daily free allocation of 10,000 neurons.'));
  const { ask } = await startProxy([], { env: () => WORKERS_AI, ai: { run } });
  expect((await ask()).text).toBe('Hello');
  expect(run.mock.lastCall).toMatchObject([
    '@cf/zai-org/glm-5.3',
    { stream: true },
    { returnRawResponse: true },
  ]);
  expect((await ask()).error).toContain('quota');
  expect(run).toHaveBeenCalledTimes(2);
});
