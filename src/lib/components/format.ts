import { showUsd } from '#core/figures.ts';
import type { Usage } from '#core/agent.ts';

export function showTime(time: string | number): string {
  const iso = new Date(time).toISOString();
  return `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
}

export function showTokens({ inputTokens, outputTokens }: Usage): string {
  return `${inputTokens.toLocaleString('en')} in, ${outputTokens.toLocaleString('en')} out`;
}

export function showCost({ costUsd }: Usage): string {
  return showUsd(costUsd);
}

export function showAgent({ agent, model }: { agent: string; model: string | null }): string {
  return `${agent}, ${model ?? 'no model'}`;
}
