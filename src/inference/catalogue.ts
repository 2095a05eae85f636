import { ANTHROPIC_MODELS } from '@earendil-works/pi-ai/providers/anthropic.models';
import { CLOUDFLARE_WORKERS_AI_MODELS } from '@earendil-works/pi-ai/providers/cloudflare-workers-ai.models';
import type { Model, Provider } from '#core/agent/model.ts';

interface Entry {
  id: string;
  contextWindow: number;
  maxTokens: number;
  cost: NonNullable<Model['price']>;
}

const CATALOGUE: Record<Provider, Entry[]> = {
  'cloudflare-workers-ai': Object.values(CLOUDFLARE_WORKERS_AI_MODELS),
  anthropic: Object.values(ANTHROPIC_MODELS),
  'openai-compatible': [],
};

/** Only a description: the server's own refusal is what tells Molt that a context is full. */
const ASSUMED_CONTEXT_WINDOW = 128_000;

export function cataloguedModels(provider: Provider): string[] {
  return CATALOGUE[provider].map(({ id }) => id);
}

/** A model that the catalogue lacks can still be used, at an unknown price. */
export function describeModel(provider: Provider, id: string, maxOutputTokens: number): Model {
  const entry = CATALOGUE[provider].find((candidate) => candidate.id === id);
  return {
    provider,
    id,
    api: provider === 'anthropic' ? 'anthropic-messages' : 'openai-completions',
    contextWindow: entry?.contextWindow ?? ASSUMED_CONTEXT_WINDOW,
    maxOutputTokens: Math.min(maxOutputTokens, entry?.maxTokens ?? Infinity),
    price: entry ? priceOf(entry) : null,
  };
}

/** The catalogue writes 0 where a provider has no separate rate for cached tokens. */
function priceOf({ cost: { input, output, cacheRead, cacheWrite } }: Entry): Model['price'] {
  return { input, output, cacheRead: cacheRead || input, cacheWrite: cacheWrite || input };
}
