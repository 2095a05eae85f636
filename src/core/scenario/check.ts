import type { Problem } from '../errors.ts';
import type { Fault, FaultKind } from './faults.ts';
import type { Outcome } from '../value/outcome.ts';
import type { Value } from '../value/value.ts';
import type { Fixture } from './scenario.ts';

/** A mutant of the reference that no fixture catches. `before` and `after` are the lines that differ. */
export interface Survivor {
  kind: FaultKind;
  line: number;
  description: string;
  before: string;
  after: string;
}

/** The reply to `POST /api/scenarios/check`, which is 200 even for an invalid scenario. */
export interface ScenarioCheck {
  /** True when there are no problems. Survivors are advice, not problems. */
  ok: boolean;
  problems: Problem[];
  /** What the reference does on each fixture, in order. Empty when it could not be run. */
  fixtures: { ok: boolean; hidden: boolean; actual: Outcome }[];
  /** The fault that a run from the reference would use. */
  fault: (Fault & { source: string }) | null;
  mutants: { total: number; caught: number; survivors: Survivor[] };
  /** Fixtures for the author to accept, each with the number of survivors that it catches. */
  suggestions: { fixture: Fixture; catches: number }[];
  /** Fresh inputs unlike any fixture that `valid` lets by and rules out, and conditions that the fixtures meet. */
  valid?: { allowed: Value[][]; refused: Value[][]; conditions: string[] };
}
