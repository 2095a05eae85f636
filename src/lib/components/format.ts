import type { Usage } from '#core/agent.ts';

export function showTime(time: string | number): string {
  const iso = new Date(time).toISOString();
  return `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
}

export function showTokens({ inputTokens, outputTokens }: Usage): string {
  return `${inputTokens.toLocaleString('en')} in, ${outputTokens.toLocaleString('en')} out`;
}

/** Sums under ten cents keep two significant digits, as a run may cost a fraction of a cent. */
export function showUsd(usd: number): string {
  const precision = usd > 0 && usd < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return usd.toLocaleString('en', { style: 'currency', currency: 'USD', ...precision });
}

export function showCost({ costUsd }: Usage): string {
  return costUsd === null ? 'unknown' : showUsd(costUsd);
}

export function showAgent({ agent, model }: { agent: string; model: string | null }): string {
  return `${agent}, ${model ?? 'no model'}`;
}
