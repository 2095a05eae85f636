import type { Model } from '#core/agent/model.ts';
import { Refusal } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import type { RunOptions } from '#core/api/runs.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import { chooseModel, type Inference } from '#inference/providers.ts';
import { writeScopeFor } from '#agents/session.ts';
import type { HealSpec } from './state.ts';

const SET_A_MODEL =
  'Set CODEMODE_PROVIDER and CODEMODE_MODEL under Admin, Providers, or in .env and restart Molt; or name a model as provider/id.';

/** The model that a run with these options gets, or null for the baseline. Refuses what no scenario could run with. */
export async function modelFor(inference: Inference, options: RunOptions): Promise<Model | null> {
  if (options.agent === 'baseline' && options.model) {
    throw new Refusal('The baseline agent uses no model. Leave out the model, or choose the agent pi.');
  }
  const model = options.agent === 'baseline' ? null : await chooseModel(inference, options.model);
  if (!model && options.agent === 'pi')
    throw new Refusal(`The agent pi needs a model, and none is configured. ${SET_A_MODEL}`);
  if (!model && inference.settings.CODEMODE_DISABLE_VERIFY) {
    throw new Refusal(
      'The baseline agent works by verifying candidates. Unset CODEMODE_DISABLE_VERIFY, or use a model.',
    );
  }
  return model;
}

/** Settles the agent, model and seed of a run, or refuses it with the fix. */
export async function planHeal(
  inference: Inference,
  scenario: Scenario,
  options: RunOptions,
  version: number | null = null,
): Promise<HealSpec> {
  const model = await modelFor(inference, options);
  if (!model && scenario.reference === undefined) {
    throw new Refusal(
      `The baseline agent cannot build a tool, and this scenario has no reference. Add one, or use a model. ${SET_A_MODEL}`,
    );
  }
  writeScopeFor(scenario.file, inference.settings);

  return {
    kind: 'heal',
    scenario: { ...scenario, start: model ? scenario.start : 'reference', salt: scenario.salt ?? randomId() },
    version,
    agent: model ? 'pi' : 'baseline',
    model,
    seed: options.seed ?? Math.floor(Math.random() * 1_000_000),
    editFormat: options.editFormat ?? 'anchors',
    conversation: options.conversation ?? 'kept',
  };
}
