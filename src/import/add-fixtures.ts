import { choosesHidden, hiddenFlags } from '#core/scenario/hidden.ts';
import { scenarioSchema, type Fixture, type Scenario } from '#core/scenario/scenario.ts';
import { validate } from '#core/validate.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { withHiddenMarked } from '#subjects/function/fixtures.ts';
import { parseFixtures } from './fixtures.ts';
import type { Imported } from './imported.ts';
import { mergeFixtures } from './merge.ts';

export interface Addition {
  scenario: Scenario;
  added: Fixture[];
  /** False if no fixture was added or hidden. */
  changed: boolean;
  skipped: Imported['skipped'];
  notes: string[];
}

/** Adds a file's fixtures to a scenario. */
export async function addFixtures(
  sandbox: Sandbox,
  before: Scenario,
  text: string,
  subject: string,
): Promise<Addition> {
  const read = parseFixtures(text, before, subject);
  const marked = choosesHidden(read.fixtures) ? await withHiddenMarked(sandbox, before) : before;
  const hidden = hiddenFlags(marked.fixtures);
  const { all, added, skipped } = mergeFixtures(before.export, before.fixtures, hidden, read.fixtures);
  return {
    scenario: validate('The scenario with these fixtures', scenarioSchema, { ...before, fixtures: all }),
    added,
    changed: added.length > 0 || all.some((fixture, index) => fixture.hidden && !hidden[index]),
    skipped: [...read.skipped, ...skipped],
    notes: read.notes,
  };
}
