import { Refusal } from '#core/errors.ts';
import { parseScenarioFile } from '#core/scenario-file.ts';
import { scenarioSchema, type Scenario } from '#core/scenario.ts';
import { validate } from '#core/validate.ts';

const FILES = import.meta.glob<string>('/scenarios/*.yaml', {
  query: '?raw',
  import: 'default',
  eager: true,
});

let bundled: Scenario[] | undefined;

export function bundledScenarios(): Scenario[] {
  return (bundled ??= Object.entries(FILES).map(([path, text]) => parseScenarioFile(text, path)));
}

/** A request's `scenario`: the thing itself, or its name. */
export async function resolveScenario(
  given: string | object,
): Promise<{ scenario: Scenario; version: number | null }> {
  if (typeof given !== 'string')
    return { scenario: validate('The scenario', scenarioSchema, given), version: null };
  const scenario = bundledScenarios().find(({ name }) => name === given);
  if (scenario) return { scenario, version: null };
  const names = bundledScenarios().map(({ name }) => name);
  throw new Refusal(
    `No scenario is named ${JSON.stringify(given.slice(0, 100))}. These are: ${names.join(', ')}.`,
    404,
  );
}
