import type { AgentInfo, Conversation, EditFormat } from '../agent/agent.ts';
import type { CodeDetails } from './code-record.ts';
import type { TaskDetails } from './task-record.ts';
import type { TranscriptEntry } from '../protocol/activity.ts';
import type { Fault } from '../scenario/faults.ts';
import type { Attempt, Check, OverfitFinding, Sources } from './heal-record.ts';
import type { Fixture, Scenario } from '../scenario/scenario.ts';
import type { Envelope } from './envelope.ts';

/** The version of the rules that judge a heal run. It goes up when the same repair could get another verdict. */
export const RULES = 2;

export const rulesOf = ({ rules = 1 }: { rules?: number }): number => rules;

/** A scenario without its reference, its fault and its hidden fixtures. */
export type PublicScenario = Pick<
  Scenario,
  'name' | 'prompt' | 'export' | 'file' | 'start' | 'attempts' | 'tolerance' | 'valid'
> & {
  /** The saved version that ran, or null for a scenario that was not a saved one. */
  version: number | null;
  fixtures: Fixture[];
  /** `digest` is the SHA-256 of the hidden fixtures and the scenario's salt. */
  hidden: { count: number; digest: string };
};

export interface HealDetails {
  kind: 'heal';
  /** Absent under the first rules: read it with `rulesOf`. */
  rules?: number;
  /** Absent from the first receipts, which are all a function's. */
  subject?: 'function';
  scenario: PublicScenario;
  agent: AgentInfo;
  seed: number;
  editFormat: EditFormat;
  conversation: Conversation;
  sources: Sources;
  fault: Fault | null;
  attempts: Attempt[];
  checks: Check[];
  /** Null when the run did not get as far as the overfit check. */
  overfit: OverfitFinding | null;
  transcript: TranscriptEntry[];
}

export type HealReceipt = Envelope & HealDetails;

/** What each kind of run adds to the envelope. */
export type Details = HealDetails | CodeDetails | TaskDetails;
export type RunKind = Details['kind'];
export type Receipt = Envelope & Details;
