import type { AgentInfo } from '#core/agent/agent.ts';
import type { SettledContender } from '#core/agent/contender.ts';
import type { EventBody, RunEvent } from '#core/receipt/events.ts';
import type { Details, RunKind } from '#core/receipt/receipt.ts';
import type { RunnerRequest, SandboxSupport } from '#core/protocol/runner-lease.ts';
import type { Settings } from '#core/settings/settings.ts';
import type { Ending } from '#core/receipt/verdict.ts';
import type { Ledger, LedgerPort } from '#inference/ledger.ts';
import type { Inference } from '#inference/providers.ts';
import type { Sandbox } from '#sandbox/types.ts';

/** What the specs of all kinds of run have in common. A spec is all that decides a run, fixed when it is accepted. */
export interface RunSpec extends SettledContender {
  kind: Exclude<RunKind, 'code'>;
}

export interface RunnerConnection {
  /** Already accepted. */
  socket: WebSocket;
  /** Where this runner reaches /ai/v1. */
  proxyUrl: string;
  /** Ends the runner and removes its files. Rejects when the platform itself is out of reach. */
  destroy(): Promise<void>;
}

/** The seam at which runners start. */
export interface Runners {
  /** With a request it is a sandbox, and without one a light runner. */
  start(request?: RunnerRequest): Promise<RunnerConnection>;
  sandboxSupport(): Promise<SandboxSupport>;
}

/** What the Run Durable Object lends to the code that drives one kind of run. */
export interface Run<Spec, State> {
  readonly id: string;
  readonly spec: Spec;
  /** Changed in place. What has been saved is what a restart finds. */
  readonly state: State;
  readonly settings: Settings;
  readonly inference: Inference;
  readonly sandbox: Sandbox;
  readonly runners: Runners;
  /** Null when the run has no model. */
  readonly ledger: Ledger | null;
  /** The ledger under the spending caps, for the referee's own requests. */
  readonly port: LedgerPort | null;
  proxyToken(): Promise<string>;
  emit(event: EventBody): void;
  save(): void;
  /** Times, announces and saves one phase. A phase that finished before a restart is not run again. */
  phase(name: string, work: () => Promise<'skipped' | 'failed' | undefined>): Promise<void>;
  /** Starts another run for the same owner. Starting a given `id` again changes nothing. */
  spawn(id: string, spec: Spec): Promise<void>;
  /** `cleanUp` runs however the run ends or is interrupted. */
  onEnd(cleanUp: () => Promise<void>): void;
}

/** One kind of run. */
export interface KindOfRun<Spec extends RunSpec, State> {
  initialState(): State;
  heading(spec: Spec): { title: string; agent: AgentInfo; seed: number };
  /** Resolves on success, and throws a Halt for a reason. Any other error is an interruption. */
  drive(run: Run<Spec, State>): Promise<Ending>;
  /** What the receipt says, and the private `input` from which the run can be repeated. */
  record(spec: Spec, state: State, events: Iterable<RunEvent>): { details: Details; input: object };
}
