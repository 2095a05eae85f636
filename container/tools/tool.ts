import type { AgentContext } from '../agent.ts';
import type { Workspace } from '../workspace.ts';

export interface ToolContext extends AgentContext {
  workspace: Workspace;
  giveUp(reason: string): void;
}

/** A tool as the model sees it. `run` gets arguments that fit `parameters`, and throws to refuse. */
export interface Tool<Args = never> {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: object;
  /** Rewrites a common misspelling of the arguments before they are validated. */
  prepare?(args: Record<string, unknown>): unknown;
  run(args: Args): string | Promise<string>;
}

export const STRING = { type: 'string' };

export function object(required: Record<string, object>, optional: Record<string, object> = {}): object {
  return { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) };
}
