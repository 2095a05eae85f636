import type { ScenarioSummary } from '#core/saved-scenario.ts';
import { listScenarios } from '#lib/server/scenarios.ts';

/** Every scenario that can be run, for pages that choose among them. */
export async function allScenarios(): Promise<Pick<ScenarioSummary, 'name' | 'fixtures'>[]> {
  const all: ScenarioSummary[] = [];
  let cursor: string | undefined;
  do {
    const { scenarios, next } = await listScenarios({ cursor, archived: false });
    all.push(...scenarios);
    cursor = next ?? undefined;
  } while (cursor);
  return all
    .map(({ name, fixtures }) => ({ name, fixtures }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
}
