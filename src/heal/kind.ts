import { agentInfo } from '#core/agent/agent.ts';
import { transcriptOf } from '#core/receipt/events.ts';
import type { Kind } from '#runs/run.ts';
import { casesOf, hiddenByDefault } from '#subjects/function/fixtures.ts';
import { healLoop } from './loop.ts';
import { bare, hiddenDigest } from '#subjects/function/proof/hidden.ts';
import { Referee } from '#subjects/function/referee.ts';
import { AgentSession } from '#agents/session.ts';
import { initialState, type HealSpec, type HealState } from './state.ts';

export const healKind: Kind<HealSpec, HealState> = {
  initialState,

  heading: ({ scenario, agent, model, seed }) => ({
    title: scenario.name,
    agent: agentInfo(agent, model),
    seed,
  }),

  async drive(run) {
    const referee = new Referee(run);
    const agent = new AgentSession(referee);
    run.onEnd(() => agent.close());
    return { verdict: 'HEALED', reason: null, message: await healLoop(referee, agent) };
  },

  record(
    { scenario, version, agent, model, seed, editFormat, conversation },
    { fixtures, ...state },
    events,
  ) {
    const { name, prompt, file, start, attempts, tolerance, salt } = scenario;
    const { all, visible, hidden } = casesOf(scenario, fixtures ?? hiddenByDefault(scenario));
    return {
      details: {
        kind: 'heal',
        scenario: {
          ...{ name, prompt, export: scenario.export, file, start, attempts, tolerance, version },
          fixtures: visible.map((fixture) => ({ name: fixture.name, ...bare(fixture) })),
          hidden: { count: hidden.length, digest: hiddenDigest(hidden, salt) },
        },
        agent: agentInfo(agent, model),
        seed,
        editFormat,
        conversation,
        ...state,
        transcript: transcriptOf(events),
      },
      input: { ...scenario, fixtures: all.map(({ steps, ...fixture }) => fixture) },
    };
  },
};
