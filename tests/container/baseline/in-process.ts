import { LIMITS } from '#core/limits.ts';
import { runnerMessageSchema, type RunnerSetup } from '#core/protocol/runner.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import { Verifier, type Case } from '#subjects/function/verifier.ts';
import type { Sandbox } from '#sandbox/types.ts';
import type { Agent } from '../../../container/agent.ts';
import { createBaselineAgent } from '../../../container/agents/baseline/index.ts';

/** A scenario's fixtures with the steps that its reference needs, as a run holds them. */
export async function measured(
  sandbox: Sandbox,
  scenario: Scenario,
): Promise<{ all: Case[]; visible: Case[] }> {
  const { reference = '', fixtures } = scenario;
  const { steps } = await new Verifier(sandbox, scenario, 0).measure(reference, fixtures);
  const all = fixtures.map((fixture, index) => ({ ...fixture, steps: steps[index] }));
  return { all, visible: all.filter(({ hidden }) => !hidden) };
}

export interface Baseline {
  agent: Agent;
  file: string | null;
  /** The sources of each `verify` call. */
  batches: string[][];
  output: string;
  onBatch?: () => void;
}

/** The baseline agent with its file in memory, and the verifier answering under the protocol's limits. */
export function baselineOn(
  verifier: Verifier,
  visible: Case[],
  file: string | null,
  changes: Partial<RunnerSetup> = {},
): Baseline {
  let sent = 0;
  const agent = createBaselineAgent({
    setup: {
      agent: 'baseline',
      model: null,
      file: 'tool.ts',
      exportName: verifier.exportName,
      writeScope: '.',
      maxToolCalls: 24,
      verify: true,
      editFormat: 'anchors',
      seed: verifier.seed,
      ...changes,
    },
    tool: { read: async () => baseline.file, write: async (source) => void (baseline.file = source) },
    referee: {
      async verify(sources) {
        runnerMessageSchema.parse({ type: 'verify', id: 0, sources });
        if ((sent += sources.length) > LIMITS.candidatesPerRun) throw new Error('Too many candidates');
        baseline.batches.push(sources);
        baseline.onBatch?.();
        return sources.length === 1
          ? [await verifier.check(sources[0] as string, visible)]
          : verifier.screen(sources, visible);
      },
      call: () => Promise.reject(new Error('The baseline has no use for this')),
      report: (activity) => void (baseline.output += activity.type === 'text' ? activity.text : ''),
    },
  });
  const baseline: Baseline = { agent, file, batches: [], output: '' };
  return baseline;
}
