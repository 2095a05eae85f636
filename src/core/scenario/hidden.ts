/** As much of a fixture as tells it from the others, and says whether it is hidden. */
interface Hideable {
  args: readonly unknown[];
  hidden?: boolean;
}

/** Equal for twins: fixtures that make the same call. Not canonical JSON, as a function can see the order of keys. */
export const callKey = ({ args }: Hideable): string => JSON.stringify(args);

export const choosesHidden = (fixtures: readonly Pick<Hideable, 'hidden'>[]): boolean =>
  fixtures.some(({ hidden }) => hidden !== undefined);

/** Which are hidden. If no fixture says either way, every third is. */
export function hiddenFlags(fixtures: readonly Pick<Hideable, 'hidden'>[]): boolean[] {
  const chosen = choosesHidden(fixtures);
  return fixtures.map(({ hidden = false }, index) => (chosen ? hidden : index % 3 === 2));
}

/** Marks the fixtures that are hidden, so that they stay so when others are moved, removed or marked. */
export function markHidden<T extends Hideable>(fixtures: readonly T[], flags = hiddenFlags(fixtures)): T[] {
  const byPosition = hiddenFlags(fixtures);
  return fixtures.map((fixture, index) => {
    if (flags[index]) return { ...fixture, hidden: true };
    // Were no fixture marked, its position would hide this one again.
    return byPosition[index] && !flags.includes(true) ? { ...fixture, hidden: false } : fixture;
  });
}

/**
 * A changed list of fixtures, in which those that `before` marks as hidden still are, unless they now say
 * `hidden: false`. It is `after` itself if that reveals none.
 */
export function keepHidden<T extends Hideable>(before: readonly Hideable[], after: T[]): T[] {
  const hiddenCalls = new Set(before.filter(({ hidden }) => hidden).map(callKey));
  const visibleCalls = new Set(before.filter(({ hidden }) => !hidden).map(callKey));
  const flags = hiddenFlags(after);
  const kept = after.map((fixture, index) => {
    const key = callKey(fixture);
    return fixture.hidden ?? (!visibleCalls.has(key) && (hiddenCalls.has(key) || flags[index] === true));
  });
  return kept.some((hidden, index) => hidden && !flags[index]) ? markHidden(after, kept) : after;
}
