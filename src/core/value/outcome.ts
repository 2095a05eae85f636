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
  z.object({
    status: z.literal('threw'),
    name: z.string(),
    message: z.string(),
    /** The engine made the error, not the code. */
    accident: z.literal(true).optional(),
  }),
  /** The module does not parse, throws as it loads, or lacks the export. */
  z.object({ status: z.literal('invalid'), message: z.string() }),
  z.object({ status: z.literal('stopped'), cause: z.enum(Object.keys(STOPS) as Stop[]) }),
]);

/** What one call of a function did. */
export type Outcome = z.infer<typeof outcomeSchema>;

/** What a fixture asks of a call. A `throws` text must occur in the error's message. */
export type Expectation = { expect: Value } | { throws: true | string };

/** A call's arguments, and what else sets it apart from a plain first call. */
export interface Input {
  args: Value[];
  /** The arguments of calls that the same instance of the module gets first. */
  earlier?: Value[][];
  /** The clock's time in milliseconds since 1970, which also picks other random numbers. */
  moment?: number;
}

/** What can be wrong with a call whose result a fixture would accept. */
export const FLAWS = {
  arguments: 'changed its arguments',
  builtin: 'overwrote a built-in',
  order: 'changed the order of a Map or Set',
  accident: 'threw by accident',
} as const;
export type Flaw = keyof typeof FLAWS;

export interface Failure extends Input {
  /** Position among the fixtures that were checked. */
  index: number;
  expected: Expectation;
  actual: Outcome;
  flaw?: Flaw;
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
