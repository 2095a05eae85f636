import * as z from 'zod';
import { EDIT_FORMATS, type EditFormat } from './agent.ts';
import { EFFORTS, modelName, type Model } from './model.ts';
import { AGENT_NAMES, type AgentName } from './registry.ts';

/** Each is passed to a program as one argument or variable, and Linux takes 128 KB there. */
const SYSTEM_PROMPT_CHARS = 20_000;
const COMMAND_CHARS = 10_000;

const text = (most: number): z.ZodString =>
  z
    .string()
    .trim()
    .min(1, 'must not be empty')
    .max(most)
    .refine((value) => !value.includes('\0'), 'must not hold a NUL character');

/** An agent, a model and a prompt, as people ask for them. What is left out has the server's default. */
export const contenderSchema = z.strictObject({
  label: text(100).optional().describe('Its name in reports'),
  agent: z.enum(AGENT_NAMES).optional(),
  model: z.string().min(1).max(200).optional().describe('`provider/id`'),
  agentCommand: text(COMMAND_CHARS)
    .optional()
    .describe("The `command` agent's line for Bash, or the path of another agent's program"),
  systemPrompt: text(SYSTEM_PROMPT_CHARS).optional().describe("Added to the agent's own system prompt"),
  effort: z.enum(EFFORTS).optional().describe('How hard a reasoning model thinks'),
  editFormat: z.enum(EDIT_FORMATS).optional().describe('How the built-in pi changes a file'),
});
export type Contender = z.infer<typeof contenderSchema>;

/** A contender with its defaults filled in, as a run stores it. */
export interface SettledContender extends Omit<Contender, 'model'> {
  agent: AgentName;
  model: Model | null;
  editFormat: EditFormat;
}

/** The request that gives this contender again, whatever the server's defaults have become. */
export function contenderOf(settled: SettledContender): Contender {
  const { label, agent, model, agentCommand, systemPrompt, effort, editFormat } = settled;
  return {
    label,
    agent,
    model: model ? modelName(model) : undefined,
    agentCommand,
    systemPrompt,
    effort,
    editFormat,
  };
}
