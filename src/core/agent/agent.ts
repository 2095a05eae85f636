import { modelName, type Model } from './model.ts';

export const AGENT_NAMES = ['pi', 'baseline'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

/** The agents that work on repository tasks. */
export const HARNESSES = ['pi', 'codex', 'claude', 'auggie', 'command'] as const;
export type Harness = (typeof HARNESSES)[number];

/** `anchors` edits by line hashes; `replace` by exact search and replace, which suits some models better. */
export const EDIT_FORMATS = ['anchors', 'replace'] as const;
export type EditFormat = (typeof EDIT_FORMATS)[number];

/** `fresh` heals with no memory of the build, so that repair is measured and not recall. */
export const CONVERSATIONS = ['kept', 'fresh'] as const;
export type Conversation = (typeof CONVERSATIONS)[number];

/** Who worked on a run, as screens and receipts state it. */
export interface AgentInfo {
  name: AgentName | Harness;
  /** `provider/id`, or null for the baseline. */
  model: string | null;
  /** "pi, anthropic/claude-…" or "baseline, no model". */
  label: string;
}

export function agentInfo(name: AgentInfo['name'], model: Model | null): AgentInfo {
  const id = model && modelName(model);
  return { name, model: id, label: `${name}, ${id ?? 'no model'}` };
}
