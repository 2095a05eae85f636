import { callKey, choosesHidden, markHidden } from '#core/scenario/hidden.ts';
import { expectationOf, type Fixture } from '#core/scenario/scenario.ts';
import { clip, showCall, showExpectation } from '#core/text/describe.ts';
import { sameValue } from '#core/value/compare.ts';
import type { FixtureEntry } from './fixtures-reading.ts';
import type { Imported } from './imported.ts';

export interface Merged<T> {
  /** Those that were there, in their order, and then the added ones. */
  all: T[];
  added: T[];
  skipped: Imported['skipped'];
}

const expects = (entry: FixtureEntry): entry is Fixture =>
  entry.expect !== undefined || entry.throws !== undefined;

function whyNotAdded(entry: FixtureEntry, twin: FixtureEntry): string {
  return !expects(entry) || !expects(twin) || sameValue(expectationOf(twin), expectationOf(entry), 0)
    ? 'The scenario has this fixture already.'
    : `It expects ${showExpectation(entry)}, and an earlier fixture expects ${showExpectation(twin)}.`;
}

/**
 * Appends fixtures. One whose call is there already is listed and not added, and if it is marked hidden,
 * it hides its twin. `hidden` says which of those present are hidden, and they stay so.
 */
export function mergeFixtures<T extends FixtureEntry>(
  name: string,
  present: T[],
  hidden: boolean[],
  incoming: T[],
): Merged<T> {
  const known = new Map(present.map((fixture) => [callKey(fixture), fixture]));
  const added: T[] = [];
  const skipped: Imported['skipped'] = [];
  for (const fixture of incoming) {
    const twin = known.get(callKey(fixture));
    if (twin) {
      const reason = `${clip(whyNotAdded(fixture, twin), 400)}${fixture.hidden ? ' That one is now hidden.' : ''}`;
      skipped.push({ task: clip(showCall(name, fixture.args), 200), reason });
    } else {
      known.set(callKey(fixture), fixture);
      added.push(fixture);
    }
  }
  // Until a row says either way, positions decide, and appending moves nothing.
  if (!choosesHidden(incoming)) return { all: [...present, ...added], added, skipped };
  const toHide = new Set(incoming.filter((fixture) => fixture.hidden).map(callKey));
  const joined = [...present, ...added];
  const flags = joined.map((fixture, index) => hidden[index] === true || toHide.has(callKey(fixture)));
  const all = markHidden(joined, flags);
  return { all, added: all.slice(present.length), skipped };
}
