import type { Activity } from '#core/protocol/activity.ts';
import type { AgentSetup, ProxiedModel } from '#core/protocol/agent.ts';

/** How to start an agent's program. Molt's sandbox stands in for the program's own, and for its approvals. */
export interface Launch {
  /** By default `agentCommand`, or else the agent's name. */
  program?: string;
  args: string[];
  env: Record<string, string | undefined>;
  /** Reads one line of a program that prints events. No outcome is taken from them. */
  read?(line: string): Activity[];
}

/** Each file in `programs` exports one as `launch`. `images` are paths. */
export type Launcher = (setup: AgentSetup, turn: { prompt: string; images: string[] }) => Promise<Launch>;

export function modelOf({ agent, model }: AgentSetup): ProxiedModel {
  if (!model) throw new Error(`${agent} needs a model.`);
  return model;
}

/** Anthropic's clients add the /v1 themselves. */
export const withoutVersion = (baseUrl: string): string => baseUrl.replace(/\/v1$/, '');
