import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ASK_AGAIN, MOST_RETRIES } from '#inference/retry.ts';
import { answers, chunk, sse, streams, type Turn } from '../support/model-server.ts';
import { ANTHROPIC, anthropicText, closedPort, KEY, startProxy, withSettings } from './harness.ts';

const refuses = (status: number, message: string, headers = {}): Turn =>
  answers(status, { error: { message } }, headers);
const outage = (words: RegExp) => ({ reason: 'model_unavailable', message: expect.stringMatching(words) });
const OVERFLOW = refuses(400, 'the request exceeds the available context size, try increasing it');

test.each<[string, Turn, RegExp]>([
  ['a bad key', refuses(401, `Incorrect API key provided: ${KEY}`), /credentials.*\[key\].*OPENAI_API_KEY/],
  ['an exhausted quota', answers(429, { error: { message: 'No.', code: 'insufficient_quota' } }), /quota/],
  [
    'a spent allowance',
    answers(429, { errors: [{ code: 3036, message: 'used up your daily free allocation' }] }),
    /quota/,
  ],
  ['an empty balance', refuses(400, 'Your credit balance is too low to access the Anthropic API.'), /quota/],
  ['a retired model', refuses(410, 'Gone'), /does not serve scripted.*CODEMODE_MODEL/],
  [
    'an unknown model',
    answers(400, { errors: [{ code: 5007, message: 'No such model x' }] }),
    /CODEMODE_MODEL/,
  ],
  ['a model without tools', refuses(400, 'gemma does not support tools'), /does not support tools/],
  ['a context too small for the first prompt', OVERFLOW, /too small a context.*MOLT_MAX_OUTPUT_TOKENS/],
  ['a web page', (response) => response.end('<!doctype html>'), /model API.*OPENAI_BASE_URL/],
  ['a redirect', answers(307, {}, { location: '/elsewhere' }), /model API.*OPENAI_BASE_URL/],
  ['a wait past the limit', refuses(429, 'Slow down', { 'retry-after': '3600' }), /MOLT_MODEL_WAIT_MS/],
])('%s is an outage at once, with its cause and at no cost', async (_, turn, words) => {
  const { ask, ledger, requests } = await startProxy(() => turn);
  expect((await ask()).error).not.toContain(KEY);
  expect(ledger.takeFailure()).toEqual(outage(words));
  expect(requests).toHaveLength(1);
  expect(ledger.usage()).toMatchObject({ inputTokens: 0, outputTokens: 0 });
});

const page =
  (status: number): Turn =>
  (response) =>
    response
      .writeHead(status)
      .end('<html><style>a{}</style><h1>Request flagged: too many tokens</h1></html>');

test.concurrent.for<[string, Turn, tries: number, RegExp]>([
  [
    'a 400',
    refuses(400, 'Invalid name: "no such model, check your billing"'),
    1,
    /refused a request.*Invalid name/,
  ],
  [
    'a 400 behind a gateway',
    answers(400, {
      error: { message: 'Provider returned error', metadata: { raw: '{"message":"Bad region"}' } },
    }),
    1,
    /Bad region/,
  ],
  ["a gateway's limit on size", refuses(413, 'Payload Too Large'), 1, /HTTP 413/],
  ['a 409', refuses(409, 'Conflict'), 5, /HTTP 409: Conflict/],
  ['an error page', page(403), 5, /HTTP 403: Request flagged: too many tokens\)/],
  ['a page with a 200', page(200), 5, /Request flagged/],
  ['an empty stream', streams('[DONE]'), 5, /empty reply/],
  ['an empty reply that nobody is billed for', streams(chunk({}, 'stop'), '[DONE]'), 5, /empty reply/],
  ['a network error', streams(chunk({ content: 'Hel' }, 'network_error'), '[DONE]'), 5, /network_error/],
  [
    'an unknown ending',
    streams(chunk({}, 'insufficient_system_resource')),
    5,
    /insufficient_system_resource/,
  ],
])(
  "%s after an answer is an outage in the provider's words",
  async ([, turn, tries, words], { expect, onTestFinished }) => {
    const { ask, ledger, requests } = await startProxy((_request, index) => (index === 0 ? 'Hello' : turn), {
      onTestFinished,
    });
    await ask();
    await ask();
    expect(ledger.takeFailure()).toEqual(outage(words));
    expect(requests).toHaveLength(1 + tries);
    expect(ledger.usage()).toMatchObject({ inputTokens: 100, outputTokens: 20 });
  },
);

test('a closed port is an outage within a couple of seconds', async () => {
  const { ask, ledger } = await startProxy([], withSettings({ OPENAI_BASE_URL: await closedPort() }));
  await ask();
  expect(ledger.takeFailure()).toEqual(outage(/could not be reached.*OPENAI_BASE_URL/));
  expect(ledger.waitedMs()).toBeLessThan(2000);
  expect(ledger.usage().inputTokens).toBe(0);
});

test('a 429 is waited out for as long as it says, and the wait is not charged', async () => {
  const { ask, ledger } = await startProxy([refuses(429, 'Slow down', { 'retry-after': '1' }), 'Hello']);
  expect((await ask()).text).toBe('Hello');
  expect(ledger.waitedMs()).toBeGreaterThanOrEqual(980);
  expect(ledger.takeFailure()).toBeNull();
});

test('a model that is loading is waited for, however many tries that takes', async () => {
  const loading = refuses(503, 'Loading model', { 'retry-after': '0' });
  const { ask } = await startProxy([
    ...Array(MOST_RETRIES + 1).fill(loading),
    refuses(503, 'Oops', { 'retry-after': '0' }),
    'Hello',
  ]);
  expect((await ask()).text).toBe('Hello');
});

test('a slow first token keeps the connection alive and is not charged', async () => {
  const { post, ledger } = await startProxy(async () => (await sleep(2200), 'Hello'));
  expect(await (await post()).text()).toMatch(/^: waiting[^]*Hello/);
  expect(ledger.waitedMs()).toBeGreaterThan(2000);
});

test.each<[string, Turn]>([
  ['before the headers', () => {}],
  ['in the middle of a reply', (response) => response.write(sse(chunk({ content: 'Hel' })))],
  [
    'behind heartbeats',
    (response) => {
      const timer = setInterval(() => response.write(sse({ choices: [] })), 50);
      response.on('close', () => clearInterval(timer));
    },
  ],
])('silence %s is an outage that names the setting', async (_, turn) => {
  const { ask, ledger, requests } = await startProxy([turn], withSettings({ MOLT_MODEL_WAIT_MS: '400' }));
  expect((await ask()).error).not.toContain(ASK_AGAIN);
  expect(ledger.takeFailure()).toEqual(outage(/MOLT_MODEL_WAIT_MS/));
  expect(requests).toHaveLength(1);
});

test('a stream cut inside a tool call is retried unseen, and its usage is shown as unknown', async () => {
  const half = chunk({ tool_calls: [{ index: 0, id: 'a', function: { name: 'read', arguments: '{"pa' } }] });
  const { ask, ledger } = await startProxy([streams(half), { name: 'read', args: { path: 'a' } }]);
  expect((await ask()).calls).toEqual([['read', '{"path":"a"}']]);
  expect(ledger.usage()).toMatchObject({ outputTokens: 20, unreported: { requests: 1 } });
});

test("Anthropic's overload after the opening event is retried unseen", async () => {
  const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
  const events = anthropicText('Hello');
  const { post } = await startProxy([streams(events[0]!, overloaded), streams(...events)], ANTHROPIC);
  expect((await (await post()).text()).match(/event: (message_start|error)/g)).toEqual([
    'event: message_start',
  ]);
});

test.each<[string, Turn]>([
  ['in a stream', streams({ error: { message: 'Too many tokens, please wait before trying again.' } })],
  ['as a 500', refuses(500, 'ThrottlingException: Too many tokens')],
  ['as a 400', refuses(400, 'Rate limit: token limit exceeded')],
])('a limit on tokens a minute, %s, is no full context', async (_, turn) => {
  const { ask, ledger } = await startProxy(['Hello', turn]);
  await ask();
  await ask();
  expect(ledger.takeFailure()?.reason).not.toBe('budget');
});

test('a conversation that outgrows the context has used up its budget', async () => {
  const { ask, ledger } = await startProxy(['Hello', OVERFLOW]);
  await ask();
  await ask();
  expect(ledger.takeFailure()?.reason).toBe('budget');
});

test.each<[string, Turn]>([
  ["Azure's content filter", answers(400, { error: { message: 'Filtered.', code: 'content_filter' } })],
  ['a reply that a filter ends', streams(chunk({}, 'content_filter'))],
  ['a call that Gemini cannot parse', streams(chunk({}, 'function_call_filter: MALFORMED_FUNCTION_CALL'))],
  ['nothing to add', streams({ ...chunk({}, 'stop'), usage: { prompt_tokens: 9, completion_tokens: 0 } })],
  ['moderation', refuses(403, 'Your input was flagged')],
  [
    'a call that Ollama cannot parse',
    answers(500, { error: "error parsing tool call: raw='insufficient_quota'" }),
  ],
  [
    'a call that llama.cpp cannot parse',
    streams({ error: { code: 500, message: 'Failed to parse input at pos 3' } }),
  ],
  [
    'arguments nested without end',
    streams(
      `{"choices":[{"delta":{"tool_calls":[{"function":{"name":"a","arguments":${'['.repeat(99_999)}${']'.repeat(99_999)}}}]}}]}`,
    ),
  ],
])('%s is never an outage, as the model can bring it about', async (_, turn) => {
  const { ask, ledger } = await startProxy((_request, index) => (index === 0 ? 'Hello' : turn));
  await ask();
  await ask();
  expect(ledger.takeFailure()).toBeNull();
});

test('a turn that the server could not parse still counts against the budget', async () => {
  const { ask, requests } = await startProxy(
    [answers(500, { error: 'error parsing tool call' }), 'Hello'],
    withSettings({ MOLT_TOKEN_BUDGET: '1500' }),
  );
  expect((await ask()).text).toBe('Hello');
  expect(requests[1]!.body.max_tokens).toBeLessThan(500);
});
