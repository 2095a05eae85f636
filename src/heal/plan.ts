import { SET_A_MODEL, settleContender } from '#agents/contenders.ts';
import type { SettledContender } from '#core/agent/contender.ts';
import { AGENTS } from '#core/agent/registry.ts';
import type { RunOptions } from '#core/api/runs.ts';
import { Refusal } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import type { Inference } from '#inference/providers.ts';
import { writeScopeFor } from '#subjects/function/workspace.ts';
import type { HealSpec } from './state.ts';

/** Settles all that decides a heal run, or refuses it with the fix. */
export function planHeal(
  { settings }: Inference,
  scenario: Scenario,
  contender: SettledContender,
  { seed, conversation = 'kept' }: Pick<RunOptions, 'seed' | 'conversation'> = {},
  version: number | null = null,
): HealSpec {
  const { repairsOnly } = AGENTS[contender.agent];
  if (repairsOnly && settings.CODEMODE_DISABLE_VERIFY) {
    throw new Refusal(
      `The ${contender.agent} agent works by verifying candidates. Unset CODEMODE_DISABLE_VERIFY, or use a model.`,
    );
  }
  if (repairsOnly && scenario.reference === undefined) {
    throw new Refusal(
      `The ${contender.agent} agent cannot build a function, and this scenario has no reference. Add one, or use a model. ${SET_A_MODEL}`,
    );
  }
  writeScopeFor(scenario.file, settings);

  return {
    kind: 'heal',
    ...contender,
    scenario: {
      ...scenario,
      start: repairsOnly ? 'reference' : scenario.start,
      salt: scenario.salt ?? randomId(),
    },
    version,
    seed: seed ?? Math.floor(Math.random() * 1_000_000),
    conversation,
  };
}

/** The same for a request, which names its contender among its other options. */
export async function planRun(
  inference: Inference,
  scenario: Scenario,
  { seed, conversation, ...contender }: RunOptions,
  version: number | null,
): Promise<HealSpec> {
  return planHeal(
    inference,
    scenario,
    await settleContender(inference, contender),
    { seed, conversation },
    version,
  );
}
