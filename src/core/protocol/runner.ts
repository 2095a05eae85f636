import * as z from 'zod';
import { LIMITS } from '../limits.ts';
import type { Report } from '../value/outcome.ts';
import type { Value } from '../value/value.ts';
import { activitySchema } from './activity.ts';
import type { CallResult } from './agent.ts';
import type { Operation } from './operations.ts';

// The referee and a runner exchange these as JSON text frames on one WebSocket.

export type RefereeMessage =
  /** One at a time. The runner ends it with exactly one `result` or `failure`. */
  | { type: 'operation'; operation: Operation; args: object }
  /** Ends the agent's turn early; its result still follows. */
  | { type: 'abort' }
  /** Answers `verify` with one report per source, and `call` with its result. */
  | { type: 'reply'; id: number; result: Report[] | CallResult }
  | { type: 'refusal'; id: number; message: string };

const source = z.string().max(LIMITS.sourceChars);

export const runnerMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('result'), value: z.unknown() }),
  z.object({ type: z.literal('failure'), message: z.string() }),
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
  /** Runs a function of the agent's in an isolate. The referee validates `args`, and refuses bad ones. */
  z.object({
    type: z.literal('call'),
    id: z.int(),
    source,
    exportName: z.string(),
    args: z.array(z.custom<Value>()),
  }),
]);
export type RunnerMessage = z.infer<typeof runnerMessageSchema>;

/** What an agent asks of the referee during its turn. */
export type Question = Extract<RunnerMessage, { id: number }>;
export type Answer = Extract<RefereeMessage, { type: 'reply' }>['result'];
