import { sameValue } from '#core/value/compare.ts';
import { clip, showCall, showExpectation } from '#core/text/describe.ts';
import { expectationOf, scenarioSchema, type Fixture, type Scenario } from '#core/scenario/scenario.ts';
import { validate } from '#core/validate.ts';
import { parseFixtures } from './fixtures.ts';
import type { Imported } from './imported.ts';

export interface Addition {
  scenario: Scenario;
  added: Fixture[];
  skipped: Imported['skipped'];
  notes: string[];
}

/** Adds a file's fixtures to a scenario. One whose arguments are there already is listed and not added. */
export function addFixtures(scenario: Scenario, text: string, subject: string): Addition {
  const { fixtures, notes } = parseFixtures(text, scenario, subject);
  const known = new Map(scenario.fixtures.map((fixture) => [JSON.stringify(fixture.args), fixture]));
  const added: Fixture[] = [];
  const skipped: Addition['skipped'] = [];
  for (const fixture of fixtures) {
    const twin = known.get(JSON.stringify(fixture.args));
    if (!twin) {
      known.set(JSON.stringify(fixture.args), fixture);
      added.push(fixture);
      continue;
    }
    const reason = sameValue(expectationOf(twin), expectationOf(fixture), 0)
      ? 'The scenario has this fixture already.'
      : `It expects ${showExpectation(fixture)}, and an earlier fixture expects ${showExpectation(twin)}.`;
    skipped.push({ task: clip(showCall(scenario.export, fixture.args), 200), reason: clip(reason, 400) });
  }
  const whole = { ...scenario, fixtures: [...scenario.fixtures, ...added] };
  return {
    scenario: validate('The scenario with these fixtures', scenarioSchema, whole),
    added,
    skipped,
    notes,
  };
}
