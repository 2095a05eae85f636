import type { Failure, Outcome } from '../value/outcome.ts';
import type { Value } from '../value/value.ts';
import type { TurnEnd } from '../protocol/agent.ts';

export const HEAL_PHASES = ['build', 'fault', 'detect', 'heal', 'accept'] as const;
export type HealPhase = (typeof HEAL_PHASES)[number];

export interface Tally {
  total: number;
  failed: number;
}

/** One source put before the verifier. */
export interface Check {
  phase: HealPhase;
  /** Counts from 1 in build and heal; null elsewhere. */
  attempt: number | null;
  ok: boolean;
  source: string;
  /** `failures` details the first few; their `index` counts the visible fixtures. */
  visible: Tally & { failures: Failure[] };
  /** Only ever a count. Null when the hidden fixtures were not run. */
  hidden: Tally | null;
  /** A correct program's steps on each visible fixture. Only for a slow tool, whose budget they raise. */
  steps?: number[];
}

/** One turn of the agent at repairing the tool. */
export interface Attempt {
  attempt: number;
  ok: boolean;
  /** `timeout` and `budget` are the referee's findings; the rest is how the runner ended the turn. */
  end: Exclude<TurnEnd, 'aborted'> | 'timeout' | 'budget';
  ms: number;
}

export interface Sources {
  built: string | null;
  faulted: string | null;
  /** The accepted repair. Every rejected one is in the checks. */
  healed: string | null;
}

/** What the overfit check made of a source that passes every fixture. */
export interface OverfitFinding {
  /** The last three are FAILED `overfit`. */
  status: 'clear' | 'too_few_witnesses' | 'special_cased' | 'lookup_table' | 'order_dependent';
  phase: 'build' | 'accept';
  /** The finding in a sentence or two. */
  message: string;
  /** A fresh input that shows it: what the correct program, the faulted one and the agent's code did. */
  witness: { args: Value[]; correct: Outcome; faulted: Outcome | null; actual: Outcome } | null;
}
