import type { Assertion } from '#core/receipt/code-record.ts';
import type { Outcome } from '#core/value/outcome.ts';
import type { Value } from '#core/value/value.ts';
import type { StepJob } from './types.ts';

// What a step's isolate and its host exchange, as JSON text.

export const NO_NETWORK = 'Network access is not permitted in the sandbox';

export type StepRequest = Pick<StepJob, 'input' | 'repetition' | 'outputChars'> & { steps: number };

export interface StepReport {
  outcome: Outcome;
  line?: number;
  logs: string;
  checks: Omit<Assertion, 'ok'>[];
}

/** `logs` are a child's, which become part of its parent's. */
export type StepAnswer = ({ value: Value } | { error: string }) & { logs?: string };
