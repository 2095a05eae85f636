import * as z from 'zod';
import type { AgentName, EditFormat } from '../agent/agent.ts';
import type { Model } from '../agent/model.ts';
import { LIMITS } from '../limits.ts';
import type { Outcome, Report } from '../value/outcome.ts';
import type { Value } from '../value/value.ts';

// The referee and a runner exchange these as JSON text frames on one WebSocket.

export interface RunnerSetup {
  agent: AgentName;
  /** Null for the baseline. `baseUrl` is the proxy, ending in /ai/v1, and `token` is the run's own. */
  model: (Model & { baseUrl: string; token: string }) | null;
  /** The tool's path in the workspace, and the function in it that is under test. */
  file: string;
  exportName: string;
  /** The one folder of the workspace that the agent may write in. */
  writeScope: string;
  maxToolCalls: number;
  /** False removes the `verify` tool. */
  verify: boolean;
  editFormat: EditFormat;
  seed: number;
}

/** What a call of a generated tool did in the sandbox. */
export interface CallResult {
  outcome: Outcome;
  logs: string;
}

export type RefereeMessage =
  /** Always first, and sent once. */
  | { type: 'setup'; setup: RunnerSetup }
  /** Empties the workspace, then writes `source` as the tool. `forget` also drops the conversation. */
  | { type: 'reset'; source: string | null; forget: boolean }
  /** Starts a turn, which the runner ends with exactly one `done`. */
  | { type: 'prompt'; text: string }
  /** Ends the current turn early; `done` still follows. */
  | { type: 'abort' }
  /** Answers `verify` with one report per source, and `call` with its result. */
  | { type: 'reply'; id: number; result: Report[] | CallResult }
  | { type: 'refusal'; id: number; message: string };

export const activitySchema = z.discriminatedUnion('type', [
  /** The next piece of the model's reply or reasoning; consecutive pieces join up. */
  z.object({ type: z.enum(['text', 'thinking']), text: z.string() }),
  /** `input` is the arguments as JSON text. */
  z.object({ type: z.literal('tool_call'), name: z.string(), input: z.string() }),
  z.object({ type: z.literal('tool_result'), name: z.string(), ok: z.boolean(), text: z.string() }),
]);
export type Activity = z.infer<typeof activitySchema>;

const TURN_ENDS = ['finished', 'gave_up', 'tool_cap', 'aborted', 'model_error'] as const;
export type TurnEnd = (typeof TURN_ENDS)[number];

const source = z.string().max(LIMITS.sourceChars);

/** Nothing here is a verdict: the referee checks `source` itself, and asks the proxy about the model. */
export const runnerMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('activity'), activity: activitySchema }),
  /**
   * Checks sources against the visible fixtures. One source gets the full step budget; several
   * are screened on a tight one, with details of only the first failure of each.
   */
  z.object({
    type: z.literal('verify'),
    id: z.int(),
    sources: z.array(source).min(1).max(LIMITS.candidatesPerBatch),
  }),
  /** Runs a generated tool in the sandbox. The referee validates `args`, and refuses bad ones. */
  z.object({
    type: z.literal('call'),
    id: z.int(),
    source,
    exportName: z.string(),
    args: z.array(z.custom<Value>()),
  }),
  /** `source` is the tool's file as the turn left it, or null when there is none. */
  z.object({
    type: z.literal('done'),
    end: z.enum(TURN_ENDS),
    detail: z.string(),
    source: source.nullable(),
  }),
]);
export type RunnerMessage = z.infer<typeof runnerMessageSchema>;
