import { agentInfo } from '#agents/contenders.ts';
import { transcriptOf } from '#core/receipt/events.ts';
import type { KindOfRun } from '#runs/run.ts';
import { functionRecord } from '#subjects/function/record.ts';
import { initialFunctionState } from '#subjects/function/state.ts';
import { FunctionSubject } from '#subjects/function/subject.ts';
import { FunctionWorkspace } from '#subjects/function/workspace.ts';
import { healLoop } from './loop.ts';
import type { HealSpec, HealState } from './state.ts';

export const healKind: KindOfRun<HealSpec, HealState> = {
  initialState: () => ({ ...initialFunctionState(), attempts: [] }),

  heading: (spec) => ({ title: spec.scenario.name, agent: agentInfo(spec), seed: spec.seed }),

  async drive(run) {
    const subject = new FunctionSubject(run);
    const message = await healLoop(run, subject, new FunctionWorkspace(run, subject));
    return { verdict: 'HEALED', reason: null, message };
  },

  record(spec, state, events) {
    const { editFormat, conversation } = spec;
    const { details, input } = functionRecord(spec, state);
    const agent = { agent: agentInfo(spec), editFormat, conversation };
    return {
      details: {
        kind: 'heal',
        ...details,
        ...agent,
        attempts: state.attempts,
        transcript: transcriptOf(events),
      },
      input,
    };
  },
};
