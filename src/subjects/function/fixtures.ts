import { sameValue } from '#core/value/compare.ts';
import { showFailure } from '#core/text/describe.ts';
import type { Problem } from '#core/problem.ts';
import type { Report } from '#core/value/outcome.ts';
import type { Fixture, Scenario } from '#core/scenario/scenario.ts';
import { callKey, choosesHidden, hiddenFlags, markHidden } from '#core/scenario/hidden.ts';
import { givenFault } from './inject.ts';
import { Halt } from '#core/receipt/verdict.ts';
import type { FunctionState } from './state.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { mistakeInValid } from './neighbours/valid.ts';
import { Verifier, type Case } from './verifier.ts';

export type Prepared = NonNullable<FunctionState['fixtures']>;

export const UNCAUGHT_FAULT = 'No visible fixture catches the fault. Add one that does, or change the fault.';
export const UNFAULTABLE_REFERENCE =
  'No edit of the reference makes a visible fixture fail. Add fixtures, or give a fault.';

export function hiddenByDefault({ fixtures }: Scenario): Prepared {
  return hiddenFlags(fixtures).map((hidden) => ({ hidden }));
}

/** The scenario with its hidden fixtures marked: the same ones that a run of it would hide. */
export async function withHiddenMarked(sandbox: Sandbox, scenario: Scenario): Promise<Scenario> {
  const { fixtures, reference, fault } = scenario;
  if (choosesHidden(fixtures)) return scenario;
  const prepared = hiddenByDefault(scenario);
  if (typeof fault === 'object' && reference !== undefined && prepared.some(({ hidden }) => hidden))
    await detectFault(
      new Verifier(sandbox, scenario, 1),
      scenario,
      prepared,
      givenFault(reference, fault).source,
    );
  return {
    ...scenario,
    fixtures: markHidden(
      fixtures,
      prepared.map(({ hidden }) => hidden),
    ),
  };
}

export function casesOf(
  scenario: Scenario,
  prepared: Prepared,
): Record<'all' | 'visible' | 'hidden', Case[]> {
  const all = scenario.fixtures.map((fixture, index) => ({ ...fixture, ...prepared[index] }));
  return { all, visible: all.filter(({ hidden }) => !hidden), hidden: all.filter(({ hidden }) => hidden) };
}

/** Fixtures that no function can pass together. Without a reference to fail them, the agent would take the blame. */
export function contradictionsIn({ fixtures, tolerance }: Scenario): Problem[] {
  const agree = (one: Fixture, other: Fixture): boolean =>
    'expect' in one && 'expect' in other
      ? sameValue(one.expect, other.expect, 2 * tolerance)
      : 'throws' in one && 'throws' in other;
  const firstWith = new Map<string, number>();
  return fixtures.flatMap((fixture, index) => {
    const key = callKey(fixture);
    const first = firstWith.get(key) ?? index;
    firstWith.set(key, first);
    if (first === index || agree(fixtures[first] as Fixture, fixture)) return [];
    const message = `has the arguments of fixtures[${first}], but expects something else. Correct or remove one`;
    return [{ field: `fixtures[${index}]`, message }];
  });
}

/** Confirms that the reference passes, and measures its steps. */
export async function prepareFixtures(scenario: Scenario, verifier: Verifier): Promise<Prepared> {
  const { reference, fixtures } = scenario;
  const prepared = hiddenByDefault(scenario);
  const mistake = await mistakeInValid(verifier, scenario);
  if (mistake) throw new Halt('invalid_scenario', `valid ${mistake}. Correct it or remove it.`);
  if (reference === undefined) {
    const [problem] = contradictionsIn(scenario);
    if (problem) throw new Halt('invalid_scenario', `${problem.field} ${problem.message}.`);
    return prepared;
  }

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
  return withSteps(scenario, steps);
}

/** Gives each fixture the reference's steps. */
export function withSteps(scenario: Scenario, steps: number[]): Prepared {
  return hiddenByDefault(scenario).map((fixture, index) => ({ ...fixture, steps: steps[index] }));
}

/** Checks a faulted source on the visible fixtures. Where hiding is by default, it spares one that catches a given fault. */
export async function detectFault(
  verifier: Verifier,
  scenario: Scenario,
  prepared: Prepared,
  source: string,
): Promise<Report> {
  const { all, visible, hidden } = casesOf(scenario, prepared);
  const report = await verifier.check(source, visible);
  const maySpare =
    typeof scenario.fault === 'object' && !choosesHidden(scenario.fixtures) && hidden.length > 0;
  if (report.failed.length > 0 || !maySpare) return report;
  const spared = prepared[(await verifier.check(source, all)).failed[0] ?? -1];
  if (!spared) return report;
  spared.hidden = false;
  return verifier.check(source, casesOf(scenario, prepared).visible);
}
