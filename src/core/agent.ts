export const AGENT_NAMES = ['pi', 'baseline'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

/** The agents that work on repository tasks. */
export const HARNESSES = ['pi', 'codex', 'claude', 'auggie', 'command'] as const;
export type Harness = (typeof HARNESSES)[number];

export const PROVIDERS = ['cloudflare-workers-ai', 'anthropic', 'openai-compatible'] as const;
export type Provider = (typeof PROVIDERS)[number];

/** `anchors` edits by line hashes; `replace` by exact search and replace, which suits some models better. */
export const EDIT_FORMATS = ['anchors', 'replace'] as const;
export type EditFormat = (typeof EDIT_FORMATS)[number];

/** `fresh` heals with no memory of the build, so that repair is measured and not recall. */
export const CONVERSATIONS = ['kept', 'fresh'] as const;
export type Conversation = (typeof CONVERSATIONS)[number];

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

/** Who worked on a run, as screens and receipts state it. */
export interface AgentInfo {
  name: AgentName | Harness;
  /** `provider/id`, or null for the baseline. */
  model: string | null;
  /** "pi, anthropic/claude-…" or "baseline, no model". */
  label: string;
}

/** `provider/id`, by which requests, prices and receipts name a model. */
export const modelName = ({ provider, id }: Model): string => `${provider}/${id}`;

export function agentInfo(name: AgentInfo['name'], model: Model | null): AgentInfo {
  const id = model && modelName(model);
  return { name, model: id, label: `${name}, ${id ?? 'no model'}` };
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** Null when the price is unknown. */
  costUsd: number | null;
}

export const NO_USAGE: Readonly<Usage> = { inputTokens: 0, outputTokens: 0, costUsd: 0 };
