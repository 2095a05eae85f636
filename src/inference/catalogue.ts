import type {
  AnthropicMessagesCompat,
  Model as PiModel,
  OpenAICompletionsCompat,
} from '@earendil-works/pi-ai';
import { getSupportedThinkingLevels } from '@earendil-works/pi-ai/models';
import { ANTHROPIC_MODELS } from '@earendil-works/pi-ai/providers/anthropic.models';
import { AZURE_MODELS } from '@earendil-works/pi-ai/providers/azure.models';
import { CLOUDFLARE_WORKERS_AI_MODELS } from '@earendil-works/pi-ai/providers/cloudflare-workers-ai.models';
import { DEEPSEEK_MODELS } from '@earendil-works/pi-ai/providers/deepseek.models';
import { GOOGLE_MODELS } from '@earendil-works/pi-ai/providers/google.models';
import { GROQ_MODELS } from '@earendil-works/pi-ai/providers/groq.models';
import { MISTRAL_MODELS } from '@earendil-works/pi-ai/providers/mistral.models';
import { OPENAI_MODELS } from '@earendil-works/pi-ai/providers/openai.models';
import { OPENROUTER_MODELS } from '@earendil-works/pi-ai/providers/openrouter.models';
import { XAI_MODELS } from '@earendil-works/pi-ai/providers/xai.models';
import {
  EFFORTS,
  type Api,
  type Effort,
  type Model,
  type Rates,
  type ServiceName,
} from '#core/agent/model.ts';
import { SERVICE_TABLE } from './services.ts';

/** A model in pi-ai's catalogue. */
export type CatalogueEntry = Omit<PiModel<string>, 'compat'> & {
  compat?: OpenAICompletionsCompat & AnthropicMessagesCompat;
};

const CATALOGUE: Record<ServiceName, object> = {
  'cloudflare-workers-ai': CLOUDFLARE_WORKERS_AI_MODELS,
  anthropic: ANTHROPIC_MODELS,
  'openai-compatible': {},
  openai: OPENAI_MODELS,
  azure: AZURE_MODELS,
  openrouter: OPENROUTER_MODELS,
  gemini: GOOGLE_MODELS,
  deepseek: DEEPSEEK_MODELS,
  groq: GROQ_MODELS,
  mistral: MISTRAL_MODELS,
  xai: XAI_MODELS,
};

/** Those whose models follow the same rules behind any gateway. */
const MAKERS: ServiceName[] = ['anthropic', 'openai', 'gemini'];

/** Only a description: the server's own refusal is what tells Molt that a context is full. */
const ASSUMED_CONTEXT_WINDOW = 128_000;
const PLAIN_REPLY_TOKENS = 16_384;
const REASONED_REPLY_TOKENS: Partial<Record<Effort, number>> = { high: 65_536, xhigh: 128_000, max: 128_000 };

const entriesOf = (service: ServiceName): CatalogueEntry[] => Object.values(CATALOGUE[service]);

/** Gateways write `claude-haiku-4-5` as `anthropic/claude-haiku-4.5:beta`, or with a date. */
const bareId = (id: string): string =>
  id
    .toLowerCase()
    .replace(/^.*\/|^(\w+\.)?anthropic\.|[:@][^/]*$/g, '')
    .replace(/-\d{4}-?\d\d-?\d\d(-v\d)?$/, '')
    .replaceAll('.', '-');

function ownEntry(service: ServiceName, id: string): CatalogueEntry | undefined {
  return entriesOf(service).find((entry) => entry.id === id.replace(/^models\//, ''));
}

/** The model as its maker serves it, under whatever name a gateway gives it. */
export function makersEntry(id: string): CatalogueEntry | undefined {
  const bare = bareId(id);
  return MAKERS.flatMap(entriesOf).find((entry) => bareId(entry.id) === bare);
}

export function entryOf(service: ServiceName, id: string): CatalogueEntry | undefined {
  return ownEntry(service, id) ?? makersEntry(id);
}

export function cataloguedModels(service: ServiceName): string[] {
  return entriesOf(service).map(({ id }) => id);
}

/** Of a model that the catalogue lacks, only its provider can say. */
export function effortsOf(service: ServiceName, id: string): readonly Effort[] {
  const entry = entryOf(service, id);
  return entry ? getSupportedThinkingLevels(entry as PiModel<string>) : EFFORTS;
}

function apiOf(service: ServiceName, id: string): Api {
  const { apis } = SERVICE_TABLE[service];
  const own = ownEntry(service, id)?.api.replace(/^azure-/, '');
  const maker = makersEntry(id);
  // OpenAI's reasoning models call tools only through Responses.
  const needed = maker?.provider === 'openai' && maker.reasoning ? 'openai-responses' : undefined;
  return apis.find((api) => api === (own ?? needed)) ?? apis[0];
}

/** Room to reason, where the model does, and never so much that a server finds none left for the prompt. */
function replyTokens(entry: CatalogueEntry | undefined, effort: Effort | undefined): number {
  const reasons = effort ? effort !== 'off' : entry?.reasoning;
  const wanted = reasons ? (REASONED_REPLY_TOKENS[effort ?? 'medium'] ?? 32_768) : PLAIN_REPLY_TOKENS;
  return Math.min(wanted, Math.floor((entry?.contextWindow ?? Infinity) / 2));
}

/** A model that the catalogue lacks can still be used. Only a service's own entry gives a price. */
export function describeModel(
  service: ServiceName,
  id: string,
  maxOutputTokens?: number,
  effort?: Effort,
): Model {
  const entry = entryOf(service, id);
  return {
    provider: service,
    id,
    api: apiOf(service, id),
    contextWindow: entry?.contextWindow ?? ASSUMED_CONTEXT_WINDOW,
    maxOutputTokens: Math.min(maxOutputTokens ?? replyTokens(entry, effort), entry?.maxTokens ?? Infinity),
    ...pricingOf(ownEntry(service, id)),
    ...(entry && { reasoning: entry.reasoning, images: entry.input.includes('image') }),
    ...(effort && { effort }),
  };
}

function pricingOf(entry: CatalogueEntry | undefined): Pick<Model, 'price' | 'surcharges'> {
  if (!entry) return { price: null };
  const price = ratesOf(entry.cost);
  const surcharges = entry.cost.tiers?.map((tier) => {
    const factors = ratesOf(tier);
    for (const rate of Object.keys(factors) as (keyof Rates)[]) factors[rate] /= price[rate] || 1;
    return { above: tier.inputTokensAbove, factors };
  });
  return { price, ...(surcharges && { surcharges: surcharges.sort((a, b) => a.above - b.above) }) };
}

/** The catalogue writes 0 where a provider has no separate rate for cached tokens. */
function ratesOf({ input, output, cacheRead, cacheWrite }: Rates): Rates {
  return { input, output, cacheRead: cacheRead || input, cacheWrite: cacheWrite || input };
}
