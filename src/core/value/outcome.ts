import * as z from 'zod';
import { LIMITS } from '../limits.ts';
import { isNestedWithin, type Value } from './value.ts';

/** Why the sandbox ended a call that neither returned nor threw. */
export const STOPS = {
  steps: 'ran past its step budget (an endless loop?)',
  stack: 'overflowed the call stack (endless recursion?)',
  pending: 'returned a promise that never settles',
  memory: `used more than ${LIMITS.guestMemoryMb} MB of memory`,
  timeout: 'ran past the time limit',
  output: 'produced more output than the limit',
  crash: 'brought its isolate down',
  skipped: 'was not run, because an earlier call ran away',
} as const;
export type Stop = keyof typeof STOPS;

/** Deeper than `encode` ever goes, tags included, yet safe for any code that recurses over a value. */
export const guestValueSchema = z.custom<Value>(
  (value) => value !== undefined && isNestedWithin(value, 3 * LIMITS.valueDepth + 3),
);

export const outcomeSchema = z.discriminatedUnion('status', [
  z.object({ status: z.literal('returned'), value: guestValueSchema }),
  z.object({ status: z.literal('threw'), name: z.string(), message: z.string() }),
  /** The module does not parse, throws as it loads, or lacks the export. */
  z.object({ status: z.literal('invalid'), message: z.string() }),
  z.object({ status: z.literal('stopped'), cause: z.enum(Object.keys(STOPS) as Stop[]) }),
]);

/** What one call of a tool did. */
export type Outcome = z.infer<typeof outcomeSchema>;

/** What a fixture asks of a call. A `throws` text must occur in the error's message. */
export type Expectation = { expect: Value } | { throws: true | string };

export interface Failure {
  /** Position among the fixtures that were checked. */
  index: number;
  args: Value[];
  expected: Expectation;
  actual: Outcome;
  logs?: string;
}

/** One source against a list of fixtures. */
export interface Report {
  total: number;
  /** Positions of the fixtures that failed. */
  failed: number[];
  /** Details of the first few of them. */
  failures: Failure[];
}
