import * as z from 'zod';
import { AGENT_NAMES, EDIT_FORMATS } from './agent.ts';
import { EFFORTS } from './model.ts';

const SYSTEM_PROMPT_CHARS = 50_000;
const COMMAND_CHARS = 10_000;

/** An agent, a model and a prompt, as people ask for them. What is left out has the server's default. */
export const contenderSchema = z.strictObject({
  label: z.string().trim().min(1).max(100).optional(),
  agent: z.enum(AGENT_NAMES).optional(),
  model: z.string().min(1).max(200).optional(),
  agentCommand: z.string().trim().min(1).max(COMMAND_CHARS).optional(),
  systemPrompt: z.string().trim().min(1).max(SYSTEM_PROMPT_CHARS).optional(),
  effort: z.enum(EFFORTS).optional(),
  editFormat: z.enum(EDIT_FORMATS).optional(),
});
export type Contender = z.infer<typeof contenderSchema>;
