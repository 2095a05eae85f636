import type { ContenderChoice } from '#core/api/contenders.ts';
import type { TaskConfig } from './config.ts';

/** The contender as a config gives it, before the server's defaults. */
export function contenderIn(config: TaskConfig): ContenderChoice {
  const { saved, label, agentHarness: agent, model, agentCommand, systemPrompt, effort, editFormat } = config;
  return { saved, label, agent, model, agentCommand, systemPrompt, effort, editFormat };
}
