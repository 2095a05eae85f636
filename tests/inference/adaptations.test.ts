import { expect, test } from 'vitest';
import { answers, chunk, streams, type Turn } from '../support/model-server.ts';
import { ANTHROPIC, anthropicEvents, startProxy, withSettings } from './harness.ts';
import { llamaCpp } from './stand-ins/gateways.ts';

const refuses = (message: string, status = 400): Turn => answers(status, { error: { message } });

test.each([
  ['temperature', "Unsupported value: 'temperature' does not support 0.2 with this model."],
  [
    'max_tokens',
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  ],
  ['seed', 'Invalid JSON payload received. Unknown name "seed": Cannot find field.'],
  ['stream_options', 'Unrecognized request argument supplied: stream_options'],
])('a refusal that names %s is adapted to once, for the whole run', async (name, message) => {
  const { ask, requests, ledger, notes } = await startProxy(({ body }) =>
    name in body ? refuses(message) : 'Hello',
  );
  const replies = [await ask({ temperature: 0.2, seed: 1 }), await ask({ temperature: 0.2, seed: 1 })];
  expect(replies.map(({ text }) => text)).toEqual(['Hello', 'Hello']);
  expect([requests.length, notes.length, ledger.takeFailure()]).toEqual([3, 1, null]);
});

test('a refusal that goes on naming a parameter is an outage', async () => {
  const { ask, requests, ledger } = await startProxy(() => refuses("'max_tokens' is not supported"));
  await ask();
  expect([requests.length, ledger.takeFailure()?.reason]).toEqual([2, 'model_unavailable']);
});

test("a run's effort is never dropped to please a provider", async () => {
  const refusal = 'reasoning_effort "max" is not supported by the chat template, supported levels: low, high';
  const { ask, requests, ledger } = await startProxy([refuses(refusal)], { effort: 'max' });
  await ask();
  expect(requests).toHaveLength(1);
  expect(ledger.takeFailure()).toEqual({
    reason: 'model_unavailable',
    message: expect.stringContaining(refusal),
  });
});

test.each([
  ['max_tokens is too large: 16384. This model supports at most 4096 completion tokens.', 4096],
  ['Invalid max_tokens value, the valid range of max_tokens is [1, 8192]', 8192],
  [
    "This model's maximum context length is 6000 tokens. However, you requested 17000 tokens (616 in the messages, 16384 in the completion).",
    4096,
  ],
])('"%s" lowers the output limit', async (message, limit) => {
  const { ask, requests } = await startProxy(({ body }) =>
    Number(body.max_tokens) > limit ? refuses(message) : 'Hello',
  );
  expect((await ask({ max_tokens: undefined })).text).toBe('Hello');
  expect(requests.at(-1)!.body.max_tokens).toBe(limit);
});

test('a provider that wants reasoning back is not sent less of it', async () => {
  const wanted = refuses('The `reasoning_content` in the thinking mode must be passed back to the API.');
  const { ask, requests } = await startProxy([wanted, wanted]);
  const reply = { role: 'assistant', content: 'Hi' };
  await ask({ messages: [{ ...reply, reasoning_content: 'Hm.' }, reply] });
  expect(requests).toHaveLength(2);
  expect(requests[1]!.body.messages).toMatchObject([{ reasoning_content: 'Hm.' }, { reasoning_content: '' }]);
});

test('a model that takes no images is told that one was left out', async () => {
  const { ask, requests } = await startProxy(llamaCpp());
  const content = [{ type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }];
  expect((await ask({ messages: [{ role: 'user', content }] })).text).toBe('Done.');
  expect(JSON.stringify(requests[1]!.body)).toContain('An image was left out');
});

test("LiteLLM's thinking blocks go back whole, beside the reasoning's text", async () => {
  const piece = (thinking: string, signature = '') =>
    chunk({ reasoning_content: thinking, thinking_blocks: [{ type: 'thinking', thinking, signature }] });
  const { post, ask, requests } = await startProxy([
    streams(piece('Hm'), piece('m.'), piece('', 'signed'), chunk({ content: 'Hi' }, 'stop')),
  ]);
  const { choices } = await (await post({ stream: false })).json();
  await ask({ messages: [choices[0].message] });
  expect(requests[1]!.body.messages).toEqual([
    {
      role: 'assistant',
      content: 'Hi',
      reasoning_content: 'Hmm.',
      thinking_blocks: [{ type: 'thinking', thinking: 'Hmm.', signature: 'signed' }],
    },
  ]);
});

test('what a client packs for replay passes the same allow-list', async () => {
  const { post, requests } = await startProxy([]);
  const parts = [{ type: 'image_url', image_url: { url: 'https://example.invalid/a' } }];
  const reasoning_details = [{ format: 'molt-replay', data: JSON.stringify({ parts }) }];
  expect((await post({ messages: [{ role: 'assistant', reasoning_details }] })).status).toBe(400);
  expect(requests).toEqual([]);
});

const cutAt = (completion_tokens: number): Turn =>
  streams(chunk({ reasoning: 'Hm' }, 'length'), {
    choices: [],
    usage: { prompt_tokens: 9, completion_tokens },
  });

test.each([
  [{ MOLT_MAX_OUTPUT_TOKENS: '900' }, 900, /after 900 tokens.*Raise MOLT_MAX_OUTPUT_TOKENS/],
  [{ MOLT_TOKEN_BUDGET: '900' }, 900, /MOLT_TOKEN_BUDGET/],
  [{}, 300, /after 300 tokens.*context is full/],
])(
  'a reply that is cut off under %j names the limit, until the model answers again',
  async (env, tokens, words) => {
    const { ask, ledger } = await startProxy([cutAt(tokens)], withSettings(env));
    expect((await ask()).finish).toBe('length');
    expect(ledger.takeFailure()).toEqual({ reason: 'budget', message: expect.stringMatching(words) });
  },
);

test("a cut reply is forgotten when the agent goes on, and is no failure at the agent's own limit", async () => {
  const { ask, ledger } = await startProxy([cutAt(16_384), 'Hello', cutAt(1000)]);
  await ask({ max_tokens: undefined });
  await ask();
  expect(ledger.takeFailure()).toBeNull();
  await ask();
  expect(ledger.takeFailure()).toBeNull();
});

test('a cut reply names the limit in Messages and Responses too', async () => {
  const limited = (url: string) => ({ ...ANTHROPIC.env!(url), MOLT_MAX_OUTPUT_TOKENS: '50' });
  const claude = await startProxy([streams(...anthropicEvents([], 'max_tokens'))], { env: limited });
  await claude.ask();
  const response = { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } };
  const gpt = await startProxy([streams({ type: 'response.incomplete', response })]);
  await (await gpt.post({ input: 'Hi' }, { path: '/responses' })).text();
  for (const { ledger } of [claude, gpt])
    expect(ledger.takeFailure()?.message).toContain('MOLT_MAX_OUTPUT_TOKENS');
});
