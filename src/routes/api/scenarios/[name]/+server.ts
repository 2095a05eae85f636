import { env } from 'cloudflare:workers';
import { diffLines } from '#core/text/diff.ts';
import { versionedName } from '#core/scenario/saved.ts';
import { scenarioYaml } from '#core/scenario/file.ts';
import { fileResponse } from '#lib/server/download.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson, readQuery } from '#lib/server/request.ts';
import { archiveResponse, saveResponse } from '#lib/server/scenario-writes.ts';
import { readHistory, resolveScenario } from '#lib/server/scenarios.ts';
import { archiveSchema, scenarioQuerySchema } from '#lib/server/schemas.ts';
import { sandboxOf } from '#runs/platform.ts';
import { withHiddenMarked } from '#subjects/function/fixtures.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ params, url }) => {
  const { format, against } = readQuery(url, scenarioQuerySchema);
  const detail = await readHistory(params.name);
  if (format === 'yaml') {
    const marked = await withHiddenMarked(sandboxOf(env), detail.scenario);
    return fileResponse(scenarioYaml(marked), detail.name, 'yaml');
  }
  const older = against ? await resolveScenario(versionedName(detail.name, against)) : undefined;
  const diff = older && diffLines(scenarioYaml(older.scenario), scenarioYaml(detail.scenario));
  return Response.json({ ...detail, diff });
});

export const PUT: RequestHandler = endpoint(({ params, request, locals }) =>
  saveResponse(request, locals.caller, params.name),
);

export const POST: RequestHandler = PUT;

export const PATCH: RequestHandler = endpoint(async ({ params, request, locals }) => {
  const { archived } = await readJson(request, archiveSchema);
  return archiveResponse(params.name, archived, locals.caller);
});

export const DELETE: RequestHandler = endpoint(({ params, locals }) =>
  archiveResponse(params.name, true, locals.caller),
);
