import { expect, test } from 'vitest';
import { sumUsage } from '#core/agent/usage.ts';
import { showCost, showTokens } from '#core/text/usage.ts';
import { describeModel } from '#inference/catalogue.ts';
import { readOpenAiUsage } from '#inference/protocols/usage-fields.ts';
import { costOfRequest, NO_TOKENS } from '#inference/usage.ts';
import { streams } from '../support/model-server.ts';
import { ANTHROPIC, anthropicText, startProxy } from './harness.ts';

const BASE = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 };
const reasoning = (reasoning_tokens: number) => ({ completion_tokens_details: { reasoning_tokens } });

test.each<[string, object, object]>([
  ['reasoning within the completion', reasoning(60), { input: 1000, output: 100 }],
  ['reasoning beside it', { ...reasoning(60), total_tokens: 1160 }, { input: 1000, output: 160 }],
  [
    'reasoning beside it, with no total',
    { ...reasoning(500), total_tokens: undefined },
    { input: 1000, output: 600 },
  ],
  ['reasoning only in the total', { total_tokens: 1500 }, { input: 1000, output: 500 }],
  [
    "DeepSeek's cache",
    { prompt_cache_hit_tokens: 600, prompt_cache_miss_tokens: 400 },
    { input: 400, cacheRead: 600 },
  ],
  ["Kimi's cache", { cached_tokens: 600 }, { input: 400, cacheRead: 600 }],
  [
    "LiteLLM's cache",
    {
      prompt_tokens_details: { cached_tokens: 600 },
      cache_read_input_tokens: 600,
      cache_creation_input_tokens: 300,
    },
    { input: 100, cacheRead: 600, cacheWrite: 300 },
  ],
  [
    "Alibaba's cache",
    { prompt_tokens_details: { cache_creation_input_tokens: 300 } },
    { input: 700, cacheWrite: 300 },
  ],
  [
    'a cache beside the prompt',
    { cache_read_input_tokens: 600, total_tokens: 1700 },
    { input: 1000, cacheRead: 600 },
  ],
])('%s is counted once, at its own rate', (_, usage, tokens) => {
  expect(readOpenAiUsage({ ...BASE, ...usage })!.tokens).toEqual({ ...NO_TOKENS, output: 100, ...tokens });
});

test("with a key of the user's own, a gateway's fee and its provider's charge are both the cost", () => {
  const usage = { ...BASE, cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } };
  expect(readOpenAiUsage(usage)!.billedUsd).toBe(5.25);
});

test('a long prompt is billed at its higher rates', () => {
  const model = describeModel('openai', 'gpt-6.2-astra');
  const cost = (input: number) => costOfRequest(model, { tokens: { ...NO_TOKENS, input, output: 1000 } });
  expect([cost(200_000), cost(300_000)]).toEqual([1.64, 4.86]);
});

test('a stream that breaks off costs what it had reported, and the rest is shown apart as unknown', async () => {
  const events = anthropicText('Hello');
  const { ask, ledger } = await startProxy([streams(events[0]!), streams(...events)], ANTHROPIC);
  await ask();
  const usage = sumUsage([ledger.usage(), { inputTokens: 0, outputTokens: 0, costUsd: 0 }]);
  expect(showTokens(usage)).toBe('2,600 in (2,000 from cache, 400 to cache), 51 out; unknown for 1 request');
  expect(showCost(usage)).toBe('$0.0012; unknown for 1 request (up to $0.005)');
});
