import type { Failure, Flaw, Input, Outcome } from '../value/outcome.ts';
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
  /** A correct program's steps on each visible fixture. Only for a slow function, whose budget they raise. */
  steps?: number[];
  /** A fresh input that fails a repair which passes every fixture. It is a case for the later attempts. */
  difference?: Failure;
}

/** The cases that a check shows to have failed. */
export const failuresOf = ({ visible, difference }: Check): Failure[] =>
  difference ? [difference] : visible.failures;

/** One turn of the agent at repairing the function. */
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

/** The statuses of a finding that fail a run, each with its reason. */
export const ACCUSATIONS = {
  special_cased: 'overfit',
  lookup_table: 'overfit',
  order_dependent: 'overfit',
  incomplete: 'incomplete',
} as const;

/** A fresh input, with what the correct program, the faulted one and the agent's code did on it. */
export interface Witness extends Input {
  correct: Outcome;
  faulted: Outcome | null;
  actual: Outcome;
  flaw?: Flaw;
}

/** What fresh inputs showed of a source that passes every fixture. */
export interface OverfitFinding {
  status: 'clear' | 'too_few_witnesses' | 'unconfirmed' | 'differs' | keyof typeof ACCUSATIONS;
  phase: 'build' | 'accept';
  /** The finding in a sentence or two. */
  message: string;
  witness: Witness | null;
}

export function isAccused<Finding extends Pick<OverfitFinding, 'status'>>(
  finding: Finding,
): finding is Finding & { status: keyof typeof ACCUSATIONS } {
  return finding.status in ACCUSATIONS;
}
