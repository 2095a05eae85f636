import type { Usage as PiUsage } from '@earendil-works/pi-ai';
import {
  applyOpenRouterReportedCost,
  type OpenRouterUsageAccounting,
} from '@earendil-works/pi-ai/utils/openrouter-cost';
import { countOf, fieldsOf } from '#core/value/untyped-json.ts';
import type { JsonObject } from '../json.ts';
import { totalTokens, type ReportedUsage, type Tokens } from '../usage.ts';

/** Gateways send the names of several providers at once, and 0 under those that they do not use. */
const mostOf = (...counts: unknown[]): number => Math.max(...counts.map(countOf));

/** With a key of the user's own, OpenRouter's `cost` is only its fee, and pi-ai adds the provider's. */
function billedOf(usage: JsonObject): number | undefined {
  const priced = { cost: {} } as PiUsage;
  applyOpenRouterReportedCost(priced, { is_byok: false, ...usage } as OpenRouterUsageAccounting);
  return priced.cost.total;
}

function reportOf(
  usage: JsonObject,
  counts: Omit<Tokens, 'cacheWriteLong'>,
  reasoningTokens: number,
): ReportedUsage | null {
  const cacheWriteLong = countOf(fieldsOf(usage.cache_creation).ephemeral_1h_input_tokens);
  const tokens = { ...counts, cacheWrite: Math.max(0, counts.cacheWrite - cacheWriteLong), cacheWriteLong };
  return totalTokens(tokens) > 0 ? { tokens, reasoningTokens, billedUsd: billedOf(usage) } : null;
}

/** The usage of chat completions or Responses, under each gateway's names. */
export function readOpenAiUsage(usage: JsonObject): ReportedUsage | null {
  const prompt = countOf(usage.prompt_tokens ?? usage.input_tokens);
  const completion = countOf(usage.completion_tokens ?? usage.output_tokens);
  const details = fieldsOf(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const cacheRead = mostOf(
    details.cached_tokens,
    usage.prompt_cache_hit_tokens,
    usage.cached_tokens,
    usage.cache_read_input_tokens,
  );
  const cacheWrite = mostOf(
    details.cache_write_tokens,
    details.cache_creation_tokens,
    details.cache_creation_input_tokens,
    usage.cache_creation_input_tokens,
  );
  const reasoning = mostOf(
    fieldsOf(usage.completion_tokens_details ?? usage.output_tokens_details).reasoning_tokens,
    usage.reasoning_tokens,
  );

  // Most count cached tokens within the prompt, and reasoning within the completion. The total shows who does not.
  const cached = cacheRead + cacheWrite;
  const surplus = prompt > 0 ? Math.max(0, countOf(usage.total_tokens) - prompt - completion) : 0;
  const cacheBeside = cached > prompt || (surplus === cached && surplus !== reasoning);
  const unexplained = Math.max(0, surplus - (cacheBeside ? cached : 0));
  const reasoningBeside = unexplained || (reasoning > completion ? reasoning : 0);
  const input = cacheBeside ? prompt : prompt - cached;
  const output = completion + reasoningBeside;
  return reportOf(usage, { input, output, cacheRead, cacheWrite }, reasoning || reasoningBeside);
}

export function readAnthropicUsage(usage: JsonObject): ReportedUsage | null {
  const counts = {
    input: countOf(usage.input_tokens),
    output: countOf(usage.output_tokens),
    cacheRead: countOf(usage.cache_read_input_tokens),
    cacheWrite: countOf(usage.cache_creation_input_tokens),
  };
  return reportOf(usage, counts, countOf(fieldsOf(usage.output_tokens_details).thinking_tokens));
}
