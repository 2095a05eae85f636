import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { mayManage } from '#auth/access.ts';
import type { Caller } from '#auth/gate.ts';
import { Refusal } from '#core/errors.ts';
import { keepHidden } from '#core/scenario/hidden.ts';
import { saveRequestSchema, type Saved } from '#core/scenario/saved.ts';
import { parseScenarioFile } from '#core/scenario/file.ts';
import { scenarioSchema, type Scenario } from '#core/scenario/scenario.ts';
import { validate } from '#core/validate.ts';
import { databaseOf } from '#db/client.ts';
import { findHead, readVersion, saveScenario, setArchived } from '#db/scenarios.ts';
import { sandboxOf } from '#runs/platform.ts';
import { withHiddenMarked } from '#subjects/function/fixtures.ts';
import { readJson, readText } from './request.ts';
import { bundledNamed, findScenario } from './scenarios.ts';

/** A body is a scenario, `{ scenario, basedOn }`, or a YAML file. */
async function readSave(request: Request): Promise<{ scenario: Scenario; basedOn?: number }> {
  if (request.headers.get('content-type')?.includes('yaml'))
    return { scenario: parseScenarioFile(await readText(request)) };
  const body = await readJson(request, z.looseObject({}));
  const save = validate('The request', saveRequestSchema, 'scenario' in body ? body : { scenario: body });
  return { ...save, scenario: validate('The scenario', scenarioSchema, save.scenario) };
}

/** The order of a scenario's own fields means nothing, though that of an argument's keys may. */
const contentOf = ({ salt, ...fields }: Scenario): string =>
  JSON.stringify(
    Object.entries(fields)
      .filter(([, value]) => value !== undefined)
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );

/** What to store after `before`, so that no fixture that it hides is revealed by moving or by saying nothing. */
async function following(before: Scenario, scenario: Scenario): Promise<Scenario> {
  const unchanged = { ...before, salt: scenario.salt };
  if (contentOf(before) === contentOf(scenario)) return unchanged;
  const marked = await withHiddenMarked(sandboxOf(env), before);
  // An export has the marks, and importing it changes nothing.
  if (contentOf(marked) === contentOf(scenario)) return unchanged;
  const fixtures = keepHidden(marked.fixtures, scenario.fixtures);
  if (fixtures.every(({ hidden }) => hidden))
    throw new Refusal('Every fixture here is hidden in the last version. Give at least one `hidden: false`.');
  return { ...scenario, fixtures };
}

/** Any member may add a version, but saving also restores, which is not for everyone. */
export async function saveVersion(
  scenario: Scenario,
  caller: Caller | null,
  basedOn?: number,
): Promise<Saved> {
  const db = databaseOf(env);
  const { name } = scenario;
  const head = await findHead(db, name);
  if (head?.archived && !mayManage(head, caller))
    throw new Refusal(
      `${name} is archived, and only its owner or an admin may restore it. Save under another name.`,
      403,
    );
  const before = head ? await readVersion(db, name, head.version) : bundledNamed(name);
  const saved = await saveScenario(db, before ? await following(before, scenario) : scenario, {
    author: caller?.name,
    ownerId: caller?.id,
    basedOn,
  });
  return replacesBundled(name, head) ? { ...saved, replacesBundled: true } : saved;
}

/** Whether a save would put a scenario in the place of a bundled one. */
export const replacesBundled = (name: string, head?: { archived: boolean }): boolean =>
  bundledNamed(name) !== undefined && (head?.archived ?? true);

/** Saves the request's scenario. `name` is the one in its address, if that has one. */
export async function saveResponse(
  request: Request,
  caller: Caller | null,
  name?: string,
): Promise<Response> {
  const { scenario, basedOn } = await readSave(request);
  if (name !== undefined && name !== scenario.name)
    throw new Refusal(`The address names another scenario than the body, which is ${scenario.name}.`);
  const saved = await saveVersion(scenario, caller, basedOn);
  return Response.json(saved, { status: saved.created ? 201 : 200 });
}

export async function archiveResponse(
  name: string,
  archived: boolean,
  caller: Caller | null,
): Promise<Response> {
  const db = databaseOf(env);
  const head = await findHead(db, name);
  if (!head) {
    const { version } = await findScenario(name);
    throw new Refusal(
      version === null
        ? `${name} is bundled with Molt. Only a saved scenario can be archived.`
        : 'A scenario is archived with all its versions. Leave the version out.',
    );
  }
  if (!mayManage(head, caller))
    throw new Refusal(
      'Only the member who first saved a scenario, or an admin, may archive or restore it.',
      403,
    );
  await setArchived(db, name, archived);
  return Response.json({ name, archived });
}
