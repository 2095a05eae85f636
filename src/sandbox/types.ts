import type { Capability } from '#core/code/capabilities.ts';
import type { StepFailure, StepTrace } from '#core/receipt/code-record.ts';
import type { Input, Outcome, Stop } from '#core/value/outcome.ts';
import type { Value } from '#core/value/value.ts';

export interface Call extends Input {
  /** The step budget: loop iterations and function calls together, those of earlier calls included. */
  steps: number;
  /** Asks whether the call changes its arguments or reads the clock or chance. `isolate` also looks over the built-ins, which is slow. */
  inspect?: 'call' | 'isolate';
}

/** Work for one fresh isolate: every call on every program. It never holds an expected value. */
export interface GuestJob {
  /** ES modules in TypeScript or JavaScript. Each call gets a new instance of its module. */
  sources: string[];
  exportName: string;
  calls: Call[];
  /** Seeds `Math.random`, afresh for each call. */
  seed: number;
  /** Skips a program's remaining calls once one has run past its steps. */
  stopAtRunaway: boolean;
  /** Keeps what each call writes to the console. */
  logs: boolean;
  /** Lines whose comparisons report the numbers that they compare. */
  watch?: number[];
  /** The backstop for work that steps cannot see. Waiting for a process is not counted. */
  deadlineMs: number;
}

export interface Observation {
  outcome: Outcome;
  steps: number;
  logs?: string;
  changedArgs?: true;
  /** It read the clock or a random number. */
  ambient?: true;
  /** A built-in is not what it was when they were last looked over. */
  overwrote?: true;
  /** For each watched comparison that the call reached, the operands that came closest. */
  compared?: [place: number, left: number, right: number][];
}

export type GuestResult =
  /** One list per source, with one observation per call. */
  | { ok: true; observations: Observation[][] }
  /** The isolate as a whole was stopped, so no call can be blamed. */
  | { ok: false; cause: Stop };

/** The seam at which guest code runs. It rejects only when the sandbox itself is out of order. */
export interface Sandbox {
  run(job: GuestJob): Promise<GuestResult>;
}

/** One function body for one fresh isolate, with real time and chance. */
export interface StepJob {
  body: string;
  capabilities: Capability[];
  input?: Value;
  /** Levels of children that it may spawn. */
  depth: number;
  repetition: number;
  /** For it and its children together. Waiting for a process or for the host is not counted. */
  deadlineMs: number;
  /** The most that it may return, in characters of JSON. */
  outputChars: number;
}

/** All that it takes to load a step's isolate. */
export type StepCode = Pick<StepJob, 'body' | 'deadlineMs'>;

/** What a preloaded step waits for: its job, and the token of its host callback. */
export interface StepOrder {
  job: StepJob;
  token: string;
}

export type StepResult = (StepTrace & { output: Value }) | Omit<StepFailure, 'step'>;

export interface ChainJob extends Pick<StepJob, 'depth' | 'repetition' | 'deadlineMs'> {
  /** A step with no input gets the previous one's output. */
  steps: Pick<StepJob, 'body' | 'capabilities' | 'input'>[];
}

/** A step's only way out, which it sees as its capabilities. It runs in the caller. */
export type HostCallback = (method: string, args: Value[]) => Promise<Value>;

/** The same seam, for code runs. */
export interface ChainSandbox {
  /** The results end with the first failure. `host` is called only for what a step was granted. */
  runChain(job: ChainJob, host?: HostCallback): Promise<StepResult[]>;
}
