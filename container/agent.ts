import type { Report } from '#core/value/outcome.ts';
import type { Activity, CallResult, RunnerSetup, TurnEnd } from '#core/protocol/runner.ts';
import type { Value } from '#core/value/value.ts';

/** All that an agent can ask of the referee. A refused request rejects with the referee's message. */
export interface Referee {
  verify(sources: string[]): Promise<Report[]>;
  call(source: string, exportName: string, args: Value[]): Promise<CallResult>;
  report(activity: Activity): void;
}

/** The tool's file in the workspace. */
export interface ToolFile {
  read(): Promise<string | null>;
  write(source: string): Promise<void>;
}

export interface AgentContext {
  setup: RunnerSetup;
  referee: Referee;
  tool: ToolFile;
}

export interface TurnResult {
  end: TurnEnd;
  detail: string;
}

export interface Agent {
  /** Works on one prompt. Reports failures in its result, and ends as `aborted` soon after the signal. */
  turn(prompt: string, signal: AbortSignal): Promise<TurnResult>;
}
