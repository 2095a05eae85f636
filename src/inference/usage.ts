import type { Model } from '#core/agent/model.ts';

/** Token counts by the rate that they are billed at. No token is in two of them. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** Anthropic's one-hour cache, which costs twice the input rate to write. */
  cacheWriteLong: number;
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
