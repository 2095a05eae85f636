import { showFailure, showOutcome } from '#core/text/describe.ts';
import type { Problem } from '#core/problem.ts';
import type { Outcome } from '#core/value/outcome.ts';
import type { ScenarioCheck } from '#core/scenario/check.ts';
import { expectationOf, type Scenario } from '#core/scenario/scenario.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { obstacleToEditing } from '#faults/editable.ts';
import { givenFault, injectFault, type Faulted } from '../inject.ts';
import {
  casesOf,
  contradictionsIn,
  detectFault,
  hiddenByDefault,
  UNCAUGHT_FAULT,
  UNFAULTABLE_REFERENCE,
  withSteps,
  type Prepared,
} from '../fixtures.ts';
import { mutantsOf, type Mutant } from '#faults/mutate/index.ts';
import { mistakeInValid } from '../neighbours/valid.ts';
import { abridge, meets, Verifier } from '../verifier.ts';
import { describeSurvivor, sampleOf, survivorsOf } from './mutants.ts';
import { suggestFixtures } from './suggest.ts';
import { previewValid } from './valid.ts';

/** A check gives the same answer each time. Its fault is that of a run with this seed. */
const SEED = 1;

/** The check of a scenario that cannot be scored. */
export function unscored(problems: readonly Problem[]): ScenarioCheck {
  return {
    ok: problems.length === 0,
    problems: [...problems],
    fixtures: [],
    fault: null,
    mutants: { total: 0, caught: 0, survivors: [] },
    suggestions: [],
  };
}

/** Confirms that the reference passes and that the fault is caught, and scores the fixtures on every mutant. */
export async function checkScenario(sandbox: Sandbox, scenario: Scenario): Promise<ScenarioCheck> {
  const { reference } = scenario;
  const verifier = new Verifier(sandbox, scenario, SEED);
  const mistake = await mistakeInValid(verifier, scenario);
  if (mistake) return unscored([{ field: 'valid', message: mistake }]);
  if (reference === undefined) return unscored(contradictionsIn(scenario));

  const { outcomes, steps, failed } = await verifier.measure(reference, scenario.fixtures);
  const [first] = outcomes;
  if (first?.status === 'invalid') return unscored([{ field: 'reference', message: showOutcome(first) }]);
  const fixturesOf = (prepared: { hidden: boolean }[]): ScenarioCheck['fixtures'] =>
    prepared.map(({ hidden }, at) => ({
      ok: !failed.includes(at),
      hidden,
      actual: abridge(outcomes[at] as Outcome),
    }));
  if (failed.length > 0)
    return { ...unscored(failuresOf(scenario, outcomes)), fixtures: fixturesOf(hiddenByDefault(scenario)) };

  const prepared = withSteps(scenario, steps);
  const obstacle = obstacleToEditing(reference);
  if (obstacle && typeof scenario.fault !== 'object')
    return { ...unscored([{ field: 'reference', message: obstacle }]), fixtures: fixturesOf(prepared) };
  const all = obstacle ? [] : mutantsOf(reference);
  const mutants = sampleOf(all, reference, scenario.fixtures);

  const [{ faulted, problems }, survivors] = await Promise.all([
    tryFault(verifier, scenario, reference, prepared, all),
    survivorsOf(verifier, mutants, reference, casesOf(scenario, prepared).all),
  ]);
  return {
    ok: problems.length === 0,
    problems,
    fixtures: fixturesOf(prepared),
    fault: faulted && { ...faulted.fault, source: faulted.source },
    mutants: {
      total: mutants.length,
      caught: mutants.length - survivors.length,
      survivors: survivors.map((mutant) => describeSurvivor(reference, mutant)),
    },
    suggestions: await suggestFixtures(
      verifier,
      reference,
      survivors,
      casesOf(scenario, prepared),
      scenario.valid,
    ),
    valid: await previewValid(verifier, scenario.valid, casesOf(scenario, prepared).visible),
  };
}

function failuresOf(scenario: Scenario, outcomes: Outcome[]): Problem[] {
  return scenario.fixtures.flatMap((fixture, index) => {
    const [expected, actual] = [expectationOf(fixture), outcomes[index] as Outcome];
    const skipped = actual.status === 'stopped' && actual.cause === 'skipped';
    if (skipped || meets(expected, actual, scenario.tolerance)) return [];
    const failure = showFailure(scenario.export, { index, args: fixture.args, expected, actual }, 300);
    return [{ field: `fixtures[${index}]`, message: `The reference fails it: ${failure}` }];
  });
}

async function tryFault(
  verifier: Verifier,
  scenario: Scenario,
  reference: string,
  prepared: Prepared,
  mutants: Mutant[],
): Promise<{ faulted: Faulted | null; problems: Problem[] }> {
  const { fault } = scenario;
  if (typeof fault !== 'object') {
    const faulted = await injectFault(
      verifier,
      reference,
      fault,
      casesOf(scenario, prepared).visible,
      mutants,
    );
    return { faulted, problems: faulted ? [] : [{ field: 'fixtures', message: UNFAULTABLE_REFERENCE }] };
  }
  const faulted = givenFault(reference, fault);
  const { failed } = await detectFault(verifier, scenario, prepared, faulted.source);
  return { faulted, problems: failed.length > 0 ? [] : [{ field: 'fault', message: UNCAUGHT_FAULT }] };
}
