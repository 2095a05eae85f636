import assert from 'node:assert';
import { LIMITS } from '#core/limits.ts';
import { runnerMessageSchema } from '#core/protocol/runner.ts';
import type { FunctionWork } from '#core/protocol/agent.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import { Verifier, type Case } from '#subjects/function/verifier.ts';
import type { Sandbox } from '#sandbox/types.ts';
import type { Agent } from '../../../container/agents/agent.ts';
import { createAgent } from '../../../container/agents/baseline/index.ts';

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
  changes: Partial<FunctionWork> = {},
): Baseline {
  let sent = 0;
  const agent = createAgent({
    setup: {
      agent: 'baseline',
      model: null,
      maxToolCalls: 24,
      editFormat: 'anchors',
      work: {
        type: 'function',
        file: 'tool.ts',
        exportName: verifier.exportName,
        writeScope: '.',
        verify: true,
        ...changes,
      },
    },
    shell: null,
    files: {
      read: () => baseline.file ?? assert.fail('There is no such file.'),
      write: (_, source) => void (baseline.file = source),
    },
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
