/** The providers that have settings of their own. Any number of others can be named beside them. */
export const PROVIDERS = ['cloudflare-workers-ai', 'anthropic', 'openai-compatible'] as const;
/** One of `PROVIDERS`, or a name that fits `PROVIDER_NAME`. */
export type Provider = string;
export const PROVIDER_NAME = '[a-z][a-z0-9]*(?:-[a-z0-9]+)*';

/** What can be at a provider's address. Each has its own models, prices and rules. */
export const SERVICES = [
  ...PROVIDERS,
  'openai',
  'azure',
  'openrouter',
  'gemini',
  'deepseek',
  'groq',
  'mistral',
  'xai',
] as const;
export type ServiceName = (typeof SERVICES)[number];

export const APIS = ['openai-completions', 'openai-responses', 'anthropic-messages'] as const;
export type Api = (typeof APIS)[number];

/** How hard a reasoning model thinks before it answers. */
export const EFFORTS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** US dollars per million tokens. */
export type Rates = Record<'input' | 'output' | 'cacheRead' | 'cacheWrite', number>;

/**
 * A model as one run uses it. It holds no key and no provider address, and none of the provider's
 * quirks: a runner speaks the plain protocol, and the proxy fits each request to the model.
 */
export interface Model {
  provider: Provider;
  id: string;
  /** The protocol that suits the model best, or the one that its agent needs. */
  api: Api;
  contextWindow: number;
  maxOutputTokens: number;
  /** Null when unknown. */
  price: Rates | null;
  /** What each rate is multiplied by when a prompt has more tokens than `above`. In rising order. */
  surcharges?: { above: number; factors: Rates }[];
  /** This and `images` are absent for a model that the catalogue lacks. */
  reasoning?: boolean;
  images?: boolean;
  /** Absent leaves it to the agent, and else to the provider. */
  effort?: Effort;
}

/** `provider/id`, by which requests, prices and receipts name a model. */
export const modelName = ({ provider, id }: Pick<Model, 'provider' | 'id'>): string => `${provider}/${id}`;
