import type { Usage } from '#core/agent.ts';

export function showTime(iso: string): string {
  return `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
}

export function showTokens({ inputTokens, outputTokens }: Usage): string {
  return `${inputTokens.toLocaleString('en')} in, ${outputTokens.toLocaleString('en')} out`;
}

export function showCost({ costUsd }: Usage): string {
  if (costUsd === null) return 'unknown';
  return `$${costUsd > 0 && costUsd < 0.1 ? costUsd.toPrecision(2) : costUsd.toFixed(2)}`;
}

export function showAgent({ agent, model }: { agent: string; model: string | null }): string {
  return `${agent}, ${model ?? 'no model'}`;
}
