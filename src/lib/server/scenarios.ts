import { env } from 'cloudflare:workers';
import { mayManage } from '#auth/access.ts';
import type { Caller } from '#auth/gate.ts';
import { Refusal } from '#core/errors.ts';
import type {
  ScenarioDetail,
  ScenarioFilter,
  ScenarioHistory,
  ScenarioPage,
  ScenarioSummary,
} from '#core/scenario/saved.ts';
import { parseScenarioFile } from '#core/scenario/file.ts';
import { scenarioSchema, type Scenario } from '#core/scenario/scenario.ts';
import { validate } from '#core/validate.ts';
import { databaseOf } from '#db/client.ts';
import { listRuns } from '#db/runs.ts';
import {
  findHead,
  listSaved,
  listVersions,
  ownersOf,
  PROMPT_EXCERPT_CHARS,
  readVersion,
  savedAmong,
} from '#db/scenarios.ts';

const FILES = import.meta.glob<string>('/scenarios/*.yaml', {
  query: '?raw',
  import: 'default',
  eager: true,
});

const PAGE_SIZE = 50;
const RUNS_SHOWN = 10;

let bundled: Scenario[] | undefined;

export function bundledScenarios(): Scenario[] {
  return (bundled ??= Object.entries(FILES).map(([path, text]) => parseScenarioFile(text, path)));
}

export const bundledNamed = (name: string): Scenario | undefined =>
  bundledScenarios().find((scenario) => scenario.name === name);

/** Finds `name` or `name@version`. A saved scenario comes before a bundled one, unless it is archived. */
export async function findScenario(
  given: string,
): Promise<Pick<ScenarioDetail, 'scenario' | 'version' | 'archived'>> {
  const [, name = given, pinned] = /^(.+)@(\d{1,9})$/.exec(given) ?? [];
  const db = databaseOf(env);
  const head = await findHead(db, name);
  const fallback = pinned || (head && !head.archived) ? undefined : bundledNamed(name);
  if (fallback) return { scenario: fallback, version: null, archived: false };
  if (!head) {
    const names = bundledScenarios().map(({ name }) => name);
    throw new Refusal(
      `No scenario is named ${JSON.stringify(given.slice(0, 100))}. Save it first, or use a bundled one: ${names.join(', ')}.`,
      404,
    );
  }
  const version = Number(pinned ?? head.version);
  const scenario = await readVersion(db, name, version);
  if (!scenario) throw new Refusal(`${name} has no version ${version}. Its newest is ${head.version}.`, 404);
  return { scenario, version, archived: head.archived };
}

/** A request's `scenario`: the thing itself, which has no version, or its name. */
export async function resolveScenario(
  given: string | object,
): Promise<{ scenario: Scenario; version: number | null }> {
  if (typeof given !== 'string')
    return { scenario: validate('The scenario', scenarioSchema, given), version: null };
  const { scenario, version, archived } = await findScenario(given);
  if (archived && given === scenario.name)
    throw new Refusal(`${given} is archived. Restore it, or name a version, as in ${given}@${version}.`, 409);
  return { scenario, version };
}

export async function readScenario(given: string): Promise<ScenarioDetail> {
  const found = await findScenario(given);
  const { name } = found.scenario;
  return { name, ...found, versions: await listVersions(databaseOf(env), name) };
}

/** A scenario with its newest runs. */
export async function readHistory(given: string): Promise<ScenarioHistory> {
  const detail = await readScenario(given);
  const { runs } = await listRuns(databaseOf(env), { kind: 'heal', scenario: detail.name });
  return { ...detail, runs: runs.slice(0, RUNS_SHOWN) };
}

/** Saved and bundled scenarios together, in order of name. */
export async function listScenarios(filter: ScenarioFilter): Promise<ScenarioPage> {
  const { q = '', cursor = '', archived } = filter;
  const db = databaseOf(env);
  const [saved, shadowed] = await Promise.all([
    listSaved(db, filter, PAGE_SIZE + 1),
    savedAmong(
      db,
      bundledScenarios().map(({ name }) => name),
    ),
  ]);
  const shipped = (archived ? [] : bundledScenarios())
    .filter(({ name }) => name > cursor && !shadowed.some((other) => other.name === name))
    .filter(({ name, prompt }) => `${name} ${prompt}`.toLowerCase().includes(q.toLowerCase()))
    .map(({ name, prompt, fixtures }) => ({
      name,
      version: null,
      prompt: prompt.slice(0, PROMPT_EXCERPT_CHARS),
      fixtures: fixtures.length,
      archived: false,
      savedAt: null,
    }));
  const all = [...saved, ...shipped].sort((a, b) => (a.name < b.name ? -1 : 1));
  const scenarios = all.slice(0, PAGE_SIZE);
  return { scenarios, next: all.length > PAGE_SIZE ? (scenarios.at(-1)?.name ?? null) : null };
}

/** Those of a page of `names` that the caller may archive or restore. */
export async function archivableBy(caller: Caller | null, names: string[]): Promise<string[]> {
  const owners = await ownersOf(databaseOf(env), names);
  return owners.filter((owned) => mayManage(owned, caller)).map(({ name }) => name);
}

/** What the bundled scenarios' names stand for now: a saved scenario, where one has taken the name. */
export async function exampleScenarios(): Promise<Pick<ScenarioSummary, 'name' | 'prompt' | 'fixtures'>[]> {
  const saved = await savedAmong(
    databaseOf(env),
    bundledScenarios().map(({ name }) => name),
  );
  return bundledScenarios().map(
    ({ name, prompt, fixtures }) =>
      saved.find((other) => other.name === name) ?? { name, prompt, fixtures: fixtures.length },
  );
}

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
