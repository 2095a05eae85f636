export const PROVIDERS = ['cloudflare-workers-ai', 'anthropic', 'openai-compatible'] as const;
export type Provider = (typeof PROVIDERS)[number];

/** How hard a reasoning model thinks before it answers. */
export const EFFORTS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** A model as one run uses it. It holds no key and no provider address. */
export interface Model {
  provider: Provider;
  id: string;
  /** The protocol that the runner speaks to the proxy. */
  api: 'openai-completions' | 'anthropic-messages';
  contextWindow: number;
  maxOutputTokens: number;
  /** US dollars per million tokens, or null when unknown. */
  price: { input: number; output: number; cacheRead: number; cacheWrite: number } | null;
}

/** `provider/id`, by which requests, prices and receipts name a model. */
export const modelName = ({ provider, id }: Model): string => `${provider}/${id}`;
