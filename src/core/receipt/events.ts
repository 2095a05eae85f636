import type { AgentInfo } from '../agent/agent.ts';
import type { Usage } from '../agent/usage.ts';
import type { Fault } from '../scenario/faults.ts';
import type { Check } from './heal-record.ts';
import type { RunKind } from './receipt.ts';
import type { CommandRecord, RepoResult, TaskLink } from './task-record.ts';
import type { TranscriptEntry } from '../protocol/activity.ts';
import type { Ending } from './verdict.ts';

export type EventBody =
  /** Always first. */
  | { type: 'started'; kind: RunKind; title: string; agent: AgentInfo; seed: number }
  | { type: 'phase'; phase: string; status: 'started' | 'passed' | 'failed' | 'skipped'; ms?: number }
  | { type: 'fault'; fault: Fault; before: string; after: string }
  | { type: 'check'; exportName: string; check: Check }
  /** A step of a repository task, and where that leaves the repository. */
  | { type: 'repo'; text: string; repo: RepoResult }
  | { type: 'command_started'; command: string }
  | { type: 'command'; command: CommandRecord }
  | { type: 'next'; next: TaskLink }
  | TranscriptEntry
  | { type: 'usage'; usage: Usage }
  /** The referee's own remark. */
  | { type: 'note'; text: string }
  /** Always last, and sent only once the receipt can be read. */
  | ({ type: 'verdict' } & Ending);

/** `seq` counts from 1 without gaps; `at` is in milliseconds since 1970. */
export type RunEvent = EventBody & { seq: number; at: number };

/** The transcript in `events`, with the pieces of each reply joined up. */
export function transcriptOf(events: Iterable<RunEvent>): TranscriptEntry[] {
  const entries: TranscriptEntry[] = [];
  for (const { seq, at, ...event } of events) {
    const last = entries.at(-1);
    switch (event.type) {
      case 'text':
      case 'thinking':
        if (last?.type === event.type) last.text += event.text;
        else entries.push(event);
        break;
      case 'prompt':
      case 'tool_call':
      case 'tool_result':
        entries.push(event);
    }
  }
  return entries;
}
