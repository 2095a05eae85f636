import type { AgentSetup, Attachment, TurnResult } from '#core/protocol/agent.ts';
import type { Files } from '../files/files.ts';
import type { RefereeClient } from '../referee-link.ts';
import type { AgentShell } from '../shell/agent-shell.ts';

export interface AgentContext {
  setup: AgentSetup;
  referee: RefereeClient;
  files: Files;
  /** Null in a light runner. */
  shell: AgentShell | null;
}

/** An attachment, saved outside the workspace. */
export type AttachedFile = Attachment & { path: string };

export interface Agent {
  /** Works on one prompt. Reports failures in its result, and ends as `aborted` soon after the signal. */
  turn(prompt: string, signal: AbortSignal, attached?: AttachedFile[]): Promise<TurnResult>;
}

/** The `index.ts` of each built-in agent, and of the one that runs programs. */
export interface AgentModule {
  createAgent(context: AgentContext): Agent;
}
