import { showFailure } from '#core/describe.ts';
import type { Scenario } from '#core/scenario.ts';
import { Halt } from '#core/verdict.ts';
import { givenFault } from './fault.ts';
import type { HealState } from './state.ts';
import type { Case, Verifier } from './verifier.ts';

export type Prepared = NonNullable<HealState['fixtures']>;

export const UNCAUGHT_FAULT = 'No visible fixture catches the fault. Add one that does, or change the fault.';
export const UNFAULTABLE_REFERENCE =
  'No edit of the reference makes a visible fixture fail. Add fixtures, or give a fault.';

const choosesHidden = ({ fixtures }: Scenario): boolean =>
  fixtures.some(({ hidden }) => hidden !== undefined);

/** If no fixture says either way, every third is hidden. */
export function hiddenByDefault(scenario: Scenario): Prepared {
  const chosen = choosesHidden(scenario);
  return scenario.fixtures.map(({ hidden = false }, index) => ({
    hidden: chosen ? hidden : index % 3 === 2,
  }));
}

export function casesOf(
  scenario: Scenario,
  prepared: Prepared,
): Record<'all' | 'visible' | 'hidden', Case[]> {
  const all = scenario.fixtures.map((fixture, index) => ({ ...fixture, ...prepared[index] }));
  return { all, visible: all.filter(({ hidden }) => !hidden), hidden: all.filter(({ hidden }) => hidden) };
}

/** Confirms that the reference passes, measures its steps, and settles which fixtures are hidden. */
export async function prepareFixtures(scenario: Scenario, verifier: Verifier): Promise<Prepared> {
  const { reference, fixtures } = scenario;
  const prepared = hiddenByDefault(scenario);
  if (reference === undefined) return prepared;

  const { failures, steps } = await verifier.measure(reference, fixtures);
  const [failure] = failures;
  if (failure) {
    const secret = prepared[failure.index]?.hidden && failure.actual.status !== 'invalid';
    const detail = secret
      ? 'It is hidden, so it is not shown here'
      : showFailure(scenario.export, failure, 300);
    throw new Halt(
      'invalid_scenario',
      `The reference fails fixtures[${failure.index}]. ${detail}. Correct the reference or the fixture.`,
    );
  }
  return settleFixtures(scenario, verifier, steps);
}

/** Gives each fixture the reference's steps. Where hiding is by default, it spares one that catches a given fault. */
export async function settleFixtures(
  scenario: Scenario,
  verifier: Verifier,
  steps: number[],
): Promise<Prepared> {
  const { reference, fault, fixtures } = scenario;
  const measured = hiddenByDefault(scenario).map((fixture, index) => ({ ...fixture, steps: steps[index] }));

  if (
    reference !== undefined &&
    typeof fault === 'object' &&
    !choosesHidden(scenario) &&
    fixtures.length >= 3
  ) {
    const { all, visible } = casesOf(scenario, measured);
    const { source } = givenFault(reference, fault);
    if ((await verifier.check(source, visible)).failed.length === 0) {
      const spared = measured[(await verifier.check(source, all)).failed[0] ?? -1];
      if (spared) spared.hidden = false;
    }
  }
  return measured;
}
