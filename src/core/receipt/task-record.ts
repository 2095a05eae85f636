import type { AgentInfo } from '../agent/agent.ts';
import type { TranscriptEntry } from '../protocol/activity.ts';
import type { Envelope } from './envelope.ts';

/** A task goes back to `agent` when verification or a check fails; a repeated phase is named `agent 2`, and so on. */
export const TASK_PHASES = ['prepare', 'agent', 'verify', 'publish', 'checks'] as const;
export type TaskPhase = (typeof TASK_PHASES)[number];

export interface FileChange {
  path: string;
  status: 'added' | 'modified' | 'deleted';
}

/** `waiting`: for a person's approval. `unstarted`: a workflow that GitHub could not run. */
export type CheckState = 'pending' | 'waiting' | 'passed' | 'failed' | 'skipped' | 'cancelled' | 'unstarted';

export interface RemoteCheck {
  name: string;
  state: CheckState;
  required: boolean;
  url: string | null;
}

export interface ChecksResult {
  /** `none`: nothing is required and nothing reported. `unreadable`: the token may not read them. */
  state: 'pending' | 'passed' | 'failed' | 'none' | 'unreadable';
  checks: RemoteCheck[];
  /** Set when there may be more checks than the token may read. */
  partial?: true;
}

/** Where a task stands with one repository. */
export interface RepoResult {
  /** Without credentials. */
  url: string;
  dir: string;
  baseBranch: string;
  branch: string;
  /** `owner/name`, when the branch is in a fork. */
  fork: string | null;
  files: FileChange[];
  /** The commands that passed on the newest commit. None means unverified. */
  verifiedBy: string[];
  /** Deleted and skipped tests, for the reviewer. */
  warnings: string[];
  /** The last commit that was pushed. */
  commit: string | null;
  pullRequest: { number: number; url: string } | null;
  checks: ChecksResult | null;
}

/** A command that ran in a sandbox. */
export interface CommandRecord {
  purpose: 'setup' | 'verify';
  command: string;
  dir: string;
  /** Null when it ran out of time. */
  exitCode: number | null;
  ms: number;
  /** The end of what it printed. */
  output: string;
}

export interface TaskLink {
  relation: 'rerun' | 'follow-up';
  id: string;
}

/** What a repository task adds to the receipt's envelope. */
export interface TaskDetails {
  kind: 'repo';
  title: string;
  prompt: string;
  agent: AgentInfo;
  responseMode: string;
  /** `diff` is the start of the change, as a unified diff. */
  repos: (RepoResult & { diff: string })[];
  commands: CommandRecord[];
  /** The failed task that this one came from, and the task that this one's failure started. */
  origin: TaskLink | null;
  next: TaskLink | null;
  transcript: TranscriptEntry[];
}

export type TaskReceipt = Envelope & TaskDetails;
