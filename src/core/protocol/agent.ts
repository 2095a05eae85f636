import * as z from 'zod';
import type { SettledContender } from '../agent/contender.ts';
import type { Model } from '../agent/model.ts';
import type { Outcome } from '../value/outcome.ts';

// What a runner is told about the agent that it runs, and what it says of each turn.

/** `baseUrl` is the proxy, ending in /ai/v1, and `token` is the run's own. */
export type ProxiedModel = Model & { baseUrl: string; token: string };

/** A function, whose file is all that the workspace starts with. */
export interface FunctionWork {
  type: 'function';
  file: string;
  exportName: string;
  /** The one folder that the built-in agents may write in. */
  writeScope: string;
  /** Whether the agent may ask the referee for a check. */
  verify: boolean;
}

/** Checkouts in the workspace. Each `dir` is relative to it. */
export interface RepositoryWork {
  type: 'repository';
  /** Where the agent starts. */
  dir: string;
  /** What `molt-verify` runs. */
  verify: { command: string; dir: string }[];
}

export interface AgentSetup extends Pick<
  SettledContender,
  'agent' | 'agentCommand' | 'systemPrompt' | 'editFormat'
> {
  model: ProxiedModel | null;
  /** The vendor's login, for an agent that has one. */
  login?: string;
  /** The built-in pi's cap for one turn, or null for none. */
  maxToolCalls: number | null;
  work: FunctionWork | RepositoryWork;
}

export interface Attachment {
  name: string;
  /** Set for an image, which is shown to the model where the agent can do that. */
  imageType?: string;
  /** In base64. */
  data: string;
}

/** What a call of the agent's own function did in an isolate. */
export interface CallResult {
  outcome: Outcome;
  logs: string;
}

/** Nothing here is a verdict: the referee checks the work itself, and asks the proxy about the model. */
export const turnResultSchema = z.object({
  end: z.enum(['finished', 'failed', 'gave_up', 'tool_cap', 'aborted', 'model_error']),
  /** Why it ended so. For a program, the end of its output. */
  detail: z.string(),
  /** Only a program has one. */
  exitCode: z.int().optional(),
});
export type TurnResult = z.infer<typeof turnResultSchema>;
export type TurnEnd = TurnResult['end'];
