import Anthropic from '@anthropic-ai/sdk';
import { Agent } from '@earendil-works/pi-agent-core';
import { AssistantMessageEventStream } from '@earendil-works/pi-ai/utils/event-stream';
import OpenAI from 'openai';
import { describe, expect, test } from 'vitest';
import type { Effort } from '#core/agent/model.ts';
import { testConnection } from '#inference/connection-test.ts';
import { askModel, piModel } from '../../container/agents/pi/model.ts';
import { answers, type Script } from '../support/model-server.ts';
import { ANTHROPIC, KEY, startProxy, withSettings, type ProxyOptions } from './harness.ts';
import { anthropic } from './stand-ins/anthropic.ts';
import { gemini, llamaCpp, mistral, openRouter } from './stand-ins/gateways.ts';
import { azure, openAi } from './stand-ins/openai.ts';
import { THOUGHT, type Json } from './stand-ins/stand-in.ts';
import { workersAiBinding, workersAiRest } from './stand-ins/workers-ai.ts';

const SCHEMA = { type: 'object' as const, properties: { path: { type: 'string' } } };

/** A provider that is named after its service, at the stand-in's address. */
const named = (name: string, model: string, address = (url: string) => url): ProxyOptions => ({
  env: (url) => ({
    CODEMODE_PROVIDER: name,
    CODEMODE_MODEL: model,
    [`MOLT_PROVIDER_${name.toUpperCase()}_URL`]: address(url),
    [`MOLT_PROVIDER_${name.toUpperCase()}_KEY`]: KEY,
  }),
});
/** Nothing says what is behind the address. */
const gateway = (model: string) => withSettings({ CODEMODE_MODEL: model });
const SONNET: ProxyOptions = { env: (url) => ({ ...ANTHROPIC.env!(url), CODEMODE_MODEL: '' }) };
const onAzure = (model: string) => named('azure', model, (url) => new URL(url).origin);
const WORKERS_AI = { CODEMODE_PROVIDER: 'cloudflare-workers-ai', CODEMODE_MODEL: '' };
const WORKERS_AI_REST: ProxyOptions = {
  env: (url) => ({
    ...WORKERS_AI,
    CLOUDFLARE_BASE_URL: url,
    CLOUDFLARE_ACCOUNT_ID: 'me',
    CLOUDFLARE_API_KEY: KEY,
  }),
};

/** With a temperature set, which must reach only the models that take one. */
const start = (script: Script, { env, ...options }: ProxyOptions, effort?: Effort) =>
  startProxy(script, { ...options, effort, env: (url) => ({ MOLT_TEMPERATURE: '0.2', ...env?.(url) }) });

/** Has the real pi read a file, and gives what it then said. */
async function runPi({ model, baseUrl, token }: Awaited<ReturnType<typeof startProxy>>) {
  const runModel = { ...model, baseUrl, token };
  const read: unknown[] = [];
  const execute = async (_id: string, args: unknown) => {
    read.push(args);
    return { content: [{ type: 'text' as const, text: 'ready' }], details: undefined };
  };
  const tool = { name: 'read', label: 'read', description: 'Read.', parameters: SCHEMA, execute };
  const pi = new Agent({
    initialState: { systemPrompt: 'Use tools.', model: piModel(runModel), tools: [tool] },
    async streamFn(_model, context, options = {}) {
      const stream = new AssistantMessageEventStream();
      stream.end(await askModel(runModel, context, options, { report() {} } as never));
      return stream;
    },
  });
  await pi.prompt('Read notes.txt.');
  const said = (pi.state.messages.at(-1) as Json).content.at(-1)?.text;
  return { read, said, error: pi.state.errorMessage };
}
const DONE = { read: [{ path: 'notes.txt' }], said: 'Done.', error: undefined };

const CACHED = { cacheReadTokens: 900, cacheWriteTokens: 900 };
const REASONED = { ...CACHED, reasoningTokens: 160 };

interface Case {
  name: string;
  script: () => Script;
  options: ProxyOptions;
  /** Beside 2,000 tokens in and 200 out. Costs follow from the catalogue's rates. */
  usage: object;
  /** Requests that a model unknown to the catalogue needs, to learn its rules. */
  refusals?: number;
  /** Part of the follow-up request. */
  sent?: object;
  effort?: [Effort, sent: object];
}

describe.each<Case>([
  {
    name: "Anthropic's default model",
    script: anthropic,
    options: SONNET,
    usage: { ...REASONED, costUsd: 0.00474 },
    sent: { max_tokens: 32_768, messages: [{}, { content: [{ thinking: THOUGHT }, {}] }, {}] },
    effort: [
      'max',
      { thinking: { type: 'adaptive' }, output_config: { effort: 'max' }, max_tokens: 128_000 },
    ],
  },
  {
    name: 'a Claude that thinks on a budget',
    script: anthropic,
    options: ANTHROPIC,
    usage: { ...CACHED, costUsd: 0.002415 },
    sent: { temperature: 0.2 },
    effort: ['medium', { thinking: { type: 'enabled', budget_tokens: 8192 } }],
  },
  {
    name: "OpenAI's reasoning model",
    script: openAi,
    options: named('openai', 'gpt-6-astra'),
    usage: { ...REASONED, costUsd: 0.02415 },
    sent: { store: false, prompt_cache_key: expect.any(String) },
    effort: ['xhigh', { reasoning: { effort: 'xhigh' } }],
  },
  {
    name: "OpenAI's plain model",
    script: openAi,
    options: named('openai', 'gpt-4.1'),
    usage: { ...CACHED, costUsd: 0.00425 },
    sent: { temperature: 0.2 },
  },
  {
    name: 'OpenAI behind a gateway',
    script: openAi,
    options: gateway('gpt-6-astra'),
    usage: { ...REASONED, costUsd: null },
  },
  { name: 'Azure', script: azure, options: onAzure('gpt-6-astra'), usage: { ...REASONED, costUsd: 0.02415 } },
  {
    name: 'an Azure deployment with a name of its own',
    script: azure,
    options: onAzure('production'),
    usage: { ...REASONED, costUsd: null },
    refusals: 2,
    effort: ['high', { reasoning: { effort: 'high' } }],
  },
  {
    name: 'Claude through OpenRouter',
    script: openRouter,
    options: named('openrouter', 'anthropic/claude-sonnet-5.6'),
    usage: { ...REASONED, costUsd: 0.025 },
    effort: ['low', { output_config: { effort: 'low' } }],
  },
  {
    name: "Claude through a gateway's chat completions",
    script: openRouter,
    options: gateway('anthropic/claude-sonnet-5.6'),
    usage: { ...REASONED, costUsd: 0.025 },
  },
  {
    name: 'Gemini through OpenRouter',
    script: openRouter,
    options: named('openrouter', 'google/gemini-3.8-flash'),
    usage: { reasoningTokens: 160, costUsd: 0.025 },
    effort: ['high', { reasoning: { effort: 'high' } }],
  },
  {
    name: 'Gemini',
    script: gemini,
    options: named('gemini', 'gemini-3.8-flash'),
    usage: { reasoningTokens: 160, costUsd: 0.0045 },
    effort: ['low', { reasoning_effort: 'low' }],
  },
  {
    name: 'Mistral',
    script: mistral,
    options: gateway('magistral'),
    usage: { costUsd: null },
    refusals: 1,
    sent: { messages: [{}, {}, { content: [{ type: 'thinking', thinking: [{ text: THOUGHT }] }] }, {}] },
  },
  {
    name: 'Workers AI over REST',
    script: workersAiRest,
    options: WORKERS_AI_REST,
    usage: { cacheReadTokens: 900, costUsd: 0.002654 },
    sent: { messages: [{}, {}, { reasoning_content: THOUGHT }, {}] },
    effort: ['max', { reasoning_effort: 'max' }],
  },
  {
    name: 'llama.cpp',
    script: llamaCpp,
    options: gateway('local'),
    usage: { cacheReadTokens: 900, costUsd: null },
    sent: { temperature: 0.2, messages: [{}, {}, { reasoning_content: THOUGHT }, {}] },
    effort: ['off', { reasoning_effort: 'none' }],
  },
  {
    name: "a server with no Responses, under an OpenAI model's name",
    script: llamaCpp,
    options: gateway('gpt-6-astra'),
    usage: { cacheReadTokens: 900, costUsd: null },
    refusals: 1,
  },
])('$name', ({ script, options, usage, refusals = 0, sent = {}, effort: [effort, withEffort] = [] }) => {
  test("takes pi's tool call and its follow-up, and is billed as it reports", async () => {
    const proxy = await start(script(), options);
    expect(await runPi(proxy)).toEqual(DONE);
    expect(proxy.ledger.usage()).toEqual({ inputTokens: 2000, outputTokens: 200, ...usage });
    expect(proxy.ledger.takeFailure()).toBeNull();
    expect([proxy.requests.length, proxy.notes.length]).toEqual([2 + refusals, refusals]);
    expect(proxy.requests.at(-1)!.body).toMatchObject(sent);
  });

  test('passes the connection test', async () => {
    const { inference, model, requests } = await start(script(), options);
    expect(await testConnection(inference, model.provider)).toMatchObject({ ok: true, callsTools: true });
    expect(requests.map(({ body }) => body.stream)).toEqual(Array(2 + refusals).fill(true));
  });

  if (effort) {
    test(`gets the effort ${effort}`, async () => {
      const proxy = await start(script(), options, effort);
      expect(await runPi(proxy)).toEqual(DONE);
      expect(proxy.requests.at(-1)!.body).toMatchObject(withEffort!);
    });
  }
});

test.each([
  ['over REST', () => start(workersAiRest({ limited: 2 }), WORKERS_AI_REST)],
  ['by its binding', () => start([], { env: () => WORKERS_AI, ai: workersAiBinding({ limited: 2 }) })],
])("Workers AI's rate limit is waited out %s, at no cost", async (_, open) => {
  const proxy = await open();
  expect(await runPi(proxy)).toEqual(DONE);
  expect(proxy.ledger.usage()).toEqual({
    inputTokens: 2000,
    outputTokens: 200,
    cacheReadTokens: 900,
    costUsd: 0.002654,
  });
});

describe("an agent that does not stream, on its maker's SDK", () => {
  const QUESTION = { role: 'user', content: 'Read notes.txt.' } as const;

  async function chat(keep: (message: Json) => Json) {
    const proxy = await start(gemini(), gateway('gemini-3.8-flash'));
    const client = new OpenAI({ baseURL: proxy.baseUrl, apiKey: proxy.token });
    const tools = [{ type: 'function' as const, function: { name: 'read', parameters: SCHEMA } }];
    const ask = (...rest: Json[]) =>
      client.chat.completions.create({ model: proxy.model.id, tools, messages: [QUESTION, ...rest] });
    const { message } = (await ask()).choices[0]!;
    const reply = await ask(keep(message), {
      role: 'tool',
      tool_call_id: message.tool_calls![0]!.id,
      content: 'ready',
    });
    expect(reply).toMatchObject({
      choices: [{ message: { content: 'Done.' }, finish_reason: 'stop' }],
      usage: { completion_tokens: 100 },
    });
    return proxy.notes;
  }

  test('gets chat completions, and can send their messages back', async () => {
    expect(await chat((message) => ({ ...message, refusal: null, name: null }))).toEqual([]);
  });

  test('can go on with Gemini after it has dropped a signature', async () => {
    const bare = ({ tool_calls }: Json) => ({
      role: 'assistant',
      tool_calls: [{ ...tool_calls[0], extra_content: undefined }],
    });
    expect(await chat(bare)).toEqual([expect.stringContaining('thought signature')]);
  });

  test('gets Responses, at the effort of the run and not its own', async () => {
    const proxy = await start(openAi(), named('openai', 'gpt-6-astra'), 'high');
    const client = new OpenAI({ baseURL: proxy.baseUrl, apiKey: proxy.token });
    const tools = [{ type: 'function' as const, name: 'read', parameters: SCHEMA, strict: false }];
    const ask = (...rest: Json[]) =>
      client.responses.create({
        model: proxy.model.id,
        tools,
        reasoning: { effort: 'low' },
        input: [QUESTION, ...rest],
      });
    const reply = await ask(...(await ask()).output, {
      type: 'function_call_output',
      call_id: 'call_1',
      output: 'ready',
    });
    expect(reply.output_text).toBe('Done.');
    expect(proxy.requests[1]!.body).toMatchObject({ reasoning: { effort: 'high' } });
  });

  test.each([
    ['keeps', 'Use tools.', []],
    ['changes', 'Use other tools.', [expect.stringContaining('drop thinking')]],
  ])('gets Messages with its betas and caching, when it %s its system prompt', async (_, system, notes) => {
    const proxy = await start(anthropic(), SONNET);
    const client = new Anthropic({
      baseURL: proxy.baseUrl.replace(/\/v1$/, ''),
      apiKey: proxy.token,
      authToken: null,
    });
    const request = {
      model: proxy.model.id,
      max_tokens: 2000,
      tools: [{ name: 'read', input_schema: SCHEMA }],
      betas: ['context-management-2025-06-27'],
      context_management: { edits: [{ type: 'clear_thinking_20251015' as const }] },
      output_config: { effort: 'medium' as const },
    };
    const { content } = await client.beta.messages.create({
      ...request,
      system: 'Use tools.',
      messages: [QUESTION],
    });
    expect(content[1]).toMatchObject({ type: 'tool_use', input: { path: 'notes.txt' } });
    const result = { type: 'tool_result', tool_use_id: 'toolu_01', content: 'ready' } as const;
    const reply = await client.beta.messages.create({
      ...request,
      system,
      messages: [QUESTION, { role: 'assistant', content }, { role: 'user', content: [result] }],
    });
    expect(reply).toMatchObject({
      content: [{}, { text: 'Done.' }],
      stop_reason: 'end_turn',
      usage: { cache_read_input_tokens: 900 },
    });
    expect(proxy.requests[1]!.body).toMatchObject({
      output_config: { effort: 'medium' },
      context_management: request.context_management,
    });
    expect(proxy.notes).toEqual(notes);
  });
});

describe('the connection test', () => {
  const tested = async (script: Script) =>
    testConnection((await startProxy(script)).inference, 'openai-compatible');

  test.each<[string, Script]>([
    ['only talks', () => 'I cannot read files.'],
    [
      'is on a server that refuses tools',
      ({ body }) => (body.tools ? answers(400, { error: 'gemma does not support tools' }) : 'OK'),
    ],
    ['is on a llama.cpp without templates', llamaCpp({ jinja: false })],
  ])('recommends whole files for a model that %s', async (_, script) => {
    expect(await tested(script)).toEqual({
      ok: true,
      callsTools: false,
      message: expect.stringContaining('--edit-format whole'),
    });
  });

  test('counts a call that is written into the text, as a run does', async () => {
    expect(await tested(['{"name":"read","arguments":{"path":"notes.txt"}}'])).toMatchObject({
      callsTools: true,
    });
  });

  test('fails when only the follow-up is refused', async () => {
    expect(await tested([{ name: 'read' }, answers(400, { error: 'roles must alternate' })])).toEqual({
      ok: false,
      message: expect.stringContaining('roles must alternate'),
    });
  });
});
