import type { FunctionWork } from '#core/protocol/agent.ts';
import type { Files } from '../files/files.ts';
import type { RefereeClient } from '../referee-link.ts';

/** What the tools for a function scenario work with. */
export interface FunctionContext {
  work: FunctionWork;
  referee: RefereeClient;
  files: Files;
}

/** A tool as the model sees it. `run` gets arguments that fit `parameters`, and throws to refuse. */
export interface Tool<Args = never> {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: object;
  /** Rewrites a common misspelling of the arguments before they are validated. */
  prepare?(args: Record<string, unknown>): unknown;
  run(args: Args, turn?: AbortSignal): string | Promise<string>;
}

export const STRING = { type: 'string' };
export const COUNT = { type: 'integer', minimum: 1 };

export function object(required: Record<string, object>, optional: Record<string, object> = {}): object {
  return { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) };
}
