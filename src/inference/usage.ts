import type { Model, Rates } from '#core/agent/model.ts';

/** Token counts by the rate that they are billed at. No token is in two of them. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** Anthropic's one-hour cache, which costs twice the input rate to write. */
  cacheWriteLong: number;
}

/** What a provider said of one request. */
export interface ReportedUsage {
  tokens: Tokens;
  /** The part of the output that was reasoning. */
  reasoningTokens?: number;
  /** What a gateway says that it charged, in US dollars. */
  billedUsd?: number;
}

export const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0 };

export function addTokens(a: Tokens, b: Tokens): Tokens {
  const sum = { ...a };
  for (const kind of Object.keys(sum) as (keyof Tokens)[]) sum[kind] += b[kind];
  return sum;
}

export function totalTokens(tokens: Tokens): number {
  return Object.values(tokens).reduce((sum: number, count: number) => sum + count, 0);
}

export function costOf(tokens: Tokens, price: Model['price']): number | null {
  if (!price) return null;
  const millionths =
    (tokens.input + 2 * tokens.cacheWriteLong) * price.input +
    tokens.output * price.output +
    tokens.cacheRead * price.cacheRead +
    tokens.cacheWrite * price.cacheWrite;
  return Math.round(millionths * 1e3) / 1e9;
}

/** What one request costs: what the gateway billed, or else its tokens at the rates for a prompt of that length. */
export function costOfRequest(
  { price, surcharges }: Model,
  { tokens, billedUsd }: ReportedUsage,
): number | null {
  if (billedUsd !== undefined) return billedUsd;
  const surcharge = surcharges?.findLast(({ above }) => totalTokens(tokens) - tokens.output > above);
  if (!price || !surcharge) return costOf(tokens, price);
  const rates = { ...price };
  for (const rate of Object.keys(rates) as (keyof Rates)[]) rates[rate] *= surcharge.factors[rate];
  return costOf(tokens, rates);
}

/** The usual rate of a cached token against a fresh one. */
const USUAL_CACHE_WEIGHT = 0.1;

/** Tokens as a run's budget counts them: one read from the cache counts for the share that it costs. */
export function budgetedTokens(tokens: Tokens, price: Model['price']): number {
  const weight = price?.input ? Math.min(1, price.cacheRead / price.input) : USUAL_CACHE_WEIGHT;
  return totalTokens(tokens) - Math.floor(tokens.cacheRead * (1 - weight));
}

/** On the low side for code, so that an estimate errs on the high side. */
const BYTES_PER_TOKEN = 3;

export const estimateTokens = (bytes: number): number => Math.ceil(bytes / BYTES_PER_TOKEN);
