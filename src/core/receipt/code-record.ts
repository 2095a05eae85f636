import type { Capability } from '../code/capabilities.ts';
import type { Value } from '../value/value.ts';
import type { Reason } from './verdict.ts';

export const TEMPLATE = 'guest@v1';

export const CODE_RUN_TYPES = ['sandbox', 'kv', 'chain', 'spawn', 'generate'] as const;
export type CodeRunType = (typeof CODE_RUN_TYPES)[number];

/** A step as it was asked for. */
export interface CodeStep {
  name?: string;
  template: typeof TEMPLATE;
  body: string;
  capabilities: Capability[];
  input?: Value;
  props?: Value;
}

export interface Assertion {
  name: string;
  ok: boolean;
  actual: Value;
  expected: Value;
}

/** What a step left behind, however it ended. */
export interface StepTrace {
  ms: number;
  logs?: string;
  checks?: Assertion[];
}

export interface StepFailure extends StepTrace {
  /** Its position, from 0. */
  step: number;
  reason: Reason;
  error: string;
  /** The error's name, or the type of a thrown value that is no error. */
  errorType?: string;
  /** In the step's body, from 1. */
  line?: number;
}

/** Repetitions that failed in the same way. */
export interface FailureGroup extends Pick<StepFailure, 'step' | 'reason' | 'error' | 'line'> {
  repetitions: number[];
}

export interface Repeats {
  asked: number;
  ran: number;
  passed: number;
  medianMs: number;
  slowestMs: number;
  failures: FailureGroup[];
}

export interface Generation {
  mode: 'code' | 'json';
  prompt: string;
  capabilities: Capability[];
  input?: Value;
  /** The model's reply, and what was taken from it. Both are absent when there was no reply. */
  raw?: string;
  generated?: string;
  ms: number;
}

/** What a code run adds to the receipt's envelope. */
export interface CodeDetails {
  kind: 'code';
  type: CodeRunType;
  title: string;
  /** The run that this one was forked from. */
  parentId: string | null;
  /** `provider/id`, when a model was asked. */
  model: string | null;
  depth: number;
  timeoutMs: number;
  steps: CodeStep[];
  /** One for each step that finished. In a repeated run, those of the first failure, or else of the last run. */
  finished: (StepTrace & { output: Value })[];
  failure: StepFailure | null;
  repeats: Repeats | null;
  generation: Generation | null;
}
