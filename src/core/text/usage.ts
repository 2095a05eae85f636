import type { Usage } from '../agent/usage.ts';
import { plural } from './describe.ts';
import { showCount, showUsd } from './figures.ts';

function ofWhich(parts: Record<string, number | undefined>): string {
  const shown = Object.entries(parts).flatMap(([name, count]) =>
    count ? [`${showCount(count)} ${name}`] : [],
  );
  return shown.length > 0 ? ` (${shown.join(', ')})` : '';
}

export function showTokens(usage: Usage): string {
  const { inputTokens, outputTokens, unreported } = usage;
  const cache = ofWhich({ 'from cache': usage.cacheReadTokens, 'to cache': usage.cacheWriteTokens });
  const reasoning = ofWhich({ reasoning: usage.reasoningTokens });
  const unknown = unreported ? `; unknown for ${plural(unreported.requests, 'request')}` : '';
  return `${showCount(inputTokens)} in${cache}, ${showCount(outputTokens)} out${reasoning}${unknown}`;
}

export function showCost({ costUsd, unreported }: Usage): string {
  if (!unreported || costUsd === null || unreported.mostUsd === 0) return showUsd(costUsd);
  const most = unreported.mostUsd === null ? '' : ` (up to ${showUsd(unreported.mostUsd)})`;
  return `${showUsd(costUsd)}; unknown for ${plural(unreported.requests, 'request')}${most}`;
}
