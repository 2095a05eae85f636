import * as z from 'zod';
import { EFFORTS } from './model.ts';
import { AGENT_NAMES, AGENTS, type AgentName } from './registry.ts';

/**
 * How the built-in pi changes a file: by line hashes, by exact search and replace, or, for a model
 * that cannot call tools, by replying with the whole file.
 */
export const EDIT_FORMATS = ['anchors', 'replace', 'whole'] as const;
export type EditFormat = (typeof EDIT_FORMATS)[number];

/** `fresh` heals with no memory of the build, so that repair is measured and not recall. */
export const CONVERSATIONS = ['kept', 'fresh'] as const;
export type Conversation = (typeof CONVERSATIONS)[number];

/** A contender as screens and receipts state it. What it leaves at the default is absent. */
export const agentInfoSchema = z.object({
  name: z.enum(AGENT_NAMES),
  model: z.string().nullable().describe('`provider/id`, or null when the proxy serves it no model'),
  label: z.string().describe('As given, or else like "pi, anthropic/claude-…" or "baseline, no model"'),
  effort: z.enum(EFFORTS).optional(),
  editFormat: z.enum(EDIT_FORMATS).optional(),
  systemPrompt: z.string().optional(),
  promptDigest: z.string().optional().describe('The SHA-256 of `systemPrompt`'),
  commandDigest: z.string().optional().describe('The SHA-256 of `agentCommand`, which may hold a secret'),
});
export type AgentInfo = z.infer<typeof agentInfoSchema>;

const SHOWN_DIGITS = 6;

export function defaultLabel(name: AgentName, model: string | null): string {
  return `${name}, ${model ?? (AGENTS[name].model === 'own' ? "its vendor's model" : 'no model')}`;
}

/** The label, and whatever else sets a contender apart: "pi, anthropic/x (effort high, prompt 3fa2b1)". */
export function contenderName(info: AgentInfo): string {
  const { name, model, label, effort, editFormat, promptDigest, commandDigest } = info;
  const usual = defaultLabel(name, model);
  const details = [
    label !== usual && usual,
    effort && `effort ${effort}`,
    editFormat && `edit format ${editFormat}`,
    promptDigest && `prompt ${promptDigest.slice(0, SHOWN_DIGITS)}`,
    commandDigest && `command ${commandDigest.slice(0, SHOWN_DIGITS)}`,
  ].filter(Boolean);
  return details.length > 0 ? `${label} (${details.join(', ')})` : label;
}
