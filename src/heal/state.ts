import type { AgentName, Conversation, EditFormat } from '#core/agent/agent.ts';
import type { Model } from '#core/agent/model.ts';
import type { Fault } from '#core/scenario/faults.ts';
import type { Attempt, Check, OverfitFinding, Sources } from '#core/receipt/heal-record.ts';
import type { Scenario } from '#core/scenario/scenario.ts';

/** All that decides a heal run, fixed when it is accepted. */
export interface HealSpec {
  kind: 'heal';
  scenario: Scenario & { salt: string };
  version: number | null;
  agent: AgentName;
  model: Model | null;
  seed: number;
  editFormat: EditFormat;
  conversation: Conversation;
}

/** Stored after each step, so that a restart goes on from there. */
export interface HealState {
  /** Per fixture, once the scenario has been prepared: whether it is hidden, and a correct program's steps. */
  fixtures: { hidden: boolean; steps?: number }[] | null;
  sources: Sources;
  fault: Fault | null;
  attempts: Attempt[];
  checks: Check[];
  overfit: OverfitFinding | null;
}

export function initialState(): HealState {
  return {
    fixtures: null,
    sources: { built: null, faulted: null, healed: null },
    fault: null,
    attempts: [],
    checks: [],
    overfit: null,
  };
}
