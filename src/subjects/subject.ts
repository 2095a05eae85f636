import type { Turn } from '#agents/turn.ts';
import type { Reason } from '#core/receipt/verdict.ts';

/** The phases in which an agent works. */
export type WorkPhase = 'build' | 'heal';

/** What an agent left, and what the referee made of it. */
export interface Checked<Candidate> {
  candidate: Candidate;
  /** Null when no attempt made it, as for the faulted code. */
  attempt: number | null;
  ok: boolean;
}

/** Why the newest candidate does not pass. */
export interface Shortfall {
  /** A clause for the verdict's message. */
  finding: string;
  /** For a failure that has a reason of its own, beyond the attempts being spent. */
  reason?: Reason;
}

/**
 * The code under test and its judge. A candidate is what an agent leaves: a source, or a patch.
 * A subject keeps its progress in the run's state, and ends the run by throwing a Halt.
 */
export interface Subject<Candidate> {
  /** How many turns the agent gets in each phase. */
  readonly attempts: number;
  /** Resolves to the code that is known to be right, or to null if the agent must build it. */
  prepare(): Promise<Candidate | null>;
  /** Breaks the right code. */
  fault(): Promise<void>;
  /** Checks the faulted code, which must fail. */
  detect(): Promise<void>;
  /** The newest check, or null before the first. */
  last(): Checked<Candidate> | null;
  /** What the agent is told next. It is complete in itself, since the agent may remember nothing. */
  prompt(): string;
  check(candidate: Candidate, phase: WorkPhase, attempt: number): Promise<Checked<Candidate>>;
  shortfall(): Shortfall;
  /** The last word on a candidate that has passed its check. */
  accept(candidate: Candidate, phase: WorkPhase): Promise<void>;
  /** What an accepted repair has passed, such as "all 7 fixtures". */
  passed(): string;
}

/** The referee's handle on an agent at work. It ends with the run. */
export interface Workspace<Candidate> {
  /** Leaves the agent with only this candidate. */
  reset(candidate: Candidate | null): Promise<void>;
  /** How the turn ended, and always what the agent left. */
  turn(prompt: string): Promise<Turn & { left: Candidate }>;
}
