import { readdirSync, readFileSync } from 'node:fs';
import { parseScenarioFile } from '#core/scenario-file.ts';
import type { Scenario } from '#core/scenario.ts';
import { Verifier, type Case } from '#heal/verifier.ts';
import type { Sandbox } from '#sandbox/types.ts';

const folder = new URL('../../scenarios/', import.meta.url);

export const bundledScenarios: Scenario[] = readdirSync(folder).map((file) =>
  parseScenarioFile(readFileSync(new URL(file, folder), 'utf8'), file),
);

/** A scenario's fixtures with the steps that its reference needs, as a run holds them. */
export async function measured(
  sandbox: Sandbox,
  scenario: Scenario,
): Promise<{ all: Case[]; visible: Case[] }> {
  const { steps } = await new Verifier(sandbox, scenario, 0).measure(scenario.reference!, scenario.fixtures);
  const all = scenario.fixtures.map((fixture, index) => ({ ...fixture, steps: steps[index] }));
  return { all, visible: all.filter(({ hidden }) => !hidden) };
}
