import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { Refusal } from '#core/errors.ts';
import { saveRequestSchema } from '#core/scenario/saved.ts';
import { parseScenarioFile } from '#core/scenario/file.ts';
import { scenarioSchema, type Scenario } from '#core/scenario/scenario.ts';
import { validate } from '#core/validate.ts';
import { databaseOf } from '#db/client.ts';
import { findHead, saveScenario, setArchived } from '#db/scenarios.ts';
import { readJson, readText } from './request.ts';
import { findScenario } from './scenarios.ts';

/** A body is a scenario, `{ scenario, basedOn }`, or a YAML file. */
async function readSave(request: Request): Promise<{ scenario: Scenario; basedOn?: number }> {
  if (request.headers.get('content-type')?.includes('yaml'))
    return { scenario: parseScenarioFile(await readText(request)) };
  const body = await readJson(request, z.looseObject({}));
  const save = validate('The request', saveRequestSchema, 'scenario' in body ? body : { scenario: body });
  return { ...save, scenario: validate('The scenario', scenarioSchema, save.scenario) };
}

/** Saves the request's scenario. `name` is the one in its address, if that has one. */
export async function saveResponse(
  request: Request,
  author: string | undefined,
  name?: string,
): Promise<Response> {
  const { scenario, basedOn } = await readSave(request);
  if (name !== undefined && name !== scenario.name)
    throw new Refusal(`The address names another scenario than the body, which is ${scenario.name}.`);
  const saved = await saveScenario(databaseOf(env), scenario, { author, basedOn });
  return Response.json(saved, { status: saved.created ? 201 : 200 });
}

export async function archiveResponse(name: string, archived: boolean): Promise<Response> {
  const db = databaseOf(env);
  if (!(await findHead(db, name))) {
    const { version } = await findScenario(name);
    throw new Refusal(
      version === null
        ? `${name} is bundled with Molt. Only a saved scenario can be archived.`
        : 'A scenario is archived with all its versions. Leave the version out.',
    );
  }
  await setArchived(db, name, archived);
  return Response.json({ name, archived });
}
