import type { AgentInfo, EditFormat } from '#core/agent/agent.ts';
import type { Usage } from '#core/agent/usage.ts';
import type { Reason, Verdict } from '#core/receipt/verdict.ts';

export type SuiteStatus = 'draft' | 'running' | 'ended';

/** All that decides a suite but its scenarios. A contender is an agent with its model. */
export interface SuitePlan {
  name: string;
  contenders: (AgentInfo & { priced: boolean })[];
  repeat: number;
  seed: number;
  concurrency: number;
  maxCostUsd: number | null;
  conversation: 'kept' | 'fresh';
  editFormat: EditFormat;
  start: 'reference' | null;
}

export interface SuiteScenario {
  name: string;
  version: number | null;
  /** Tells whether two suites ran the same scenario. Null for visitors, who could test guesses against it. */
  digest: string | null;
}

/** What a suite keeps of a run, so that its totals outlive the run. */
export interface Result {
  verdict: Verdict;
  reason: Reason | null;
  message: string;
  attempts: number;
  usage: Usage;
  ms: number;
}

/** One place in scenarios × contenders × repeats. */
export interface Trial {
  /** Positions in the suite's lists. */
  scenario: number;
  contender: number;
  /** Counts from 1. */
  repeat: number;
  seed: number;
  /** Null until it starts, and in a report also when the reader cannot open the run. */
  runId: string | null;
  result: Result | null;
  /** The ERROR results that retries replaced. */
  retried: (Result & { runId: string | null })[];
}

export interface SuiteEvent {
  type: 'started' | 'cancelled' | 'capped' | 'retried' | 'ended';
  at: string;
  /** How many runs it concerned. */
  runs: number;
}

export interface Counts {
  total: number;
  healed: number;
  failed: number;
  errors: number;
}

export interface Progress extends Counts {
  status: SuiteStatus;
  running: number;
  costUsd: number | null;
  /** Null until a run has ended. */
  remainingMs: number | null;
}

/** A suite as its Durable Object hands it out. It holds no fixture and no source. */
export interface SuiteRecord extends SuitePlan {
  id: string;
  createdAt: string;
  progress: Progress;
  scenarios: SuiteScenario[];
  trials: Trial[];
  history: SuiteEvent[];
}
