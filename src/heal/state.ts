import type { Conversation } from '#core/agent/agent.ts';
import type { SettledContender } from '#core/agent/contender.ts';
import type { Attempt } from '#core/receipt/heal-record.ts';
import type { FunctionSpec, FunctionState } from '#subjects/function/state.ts';

/** All that decides a heal run, fixed when it is accepted. */
export interface HealSpec extends SettledContender, FunctionSpec {
  kind: 'heal';
  conversation: Conversation;
}

/** Stored after each step, so that a restart goes on from there. */
export interface HealState extends FunctionState {
  attempts: Attempt[];
}
