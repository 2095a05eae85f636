import { scenarioYaml } from '#core/scenario-file.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson, readQuery } from '#lib/server/request.ts';
import { archiveSchema, scenarioQuerySchema } from '#lib/server/schemas.ts';
import { archiveResponse, readScenario, saveResponse } from '#lib/server/scenarios.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ params, url }) => {
  const detail = await readScenario(params.name);
  if (readQuery(url, scenarioQuerySchema).format !== 'yaml') return Response.json(detail);
  return new Response(scenarioYaml(detail.scenario), {
    headers: {
      'content-type': 'application/yaml; charset=utf-8',
      'content-disposition': `attachment; filename="${detail.name}.yaml"`,
    },
  });
});

export const PUT: RequestHandler = endpoint(({ params, request, locals }) =>
  saveResponse(request, locals.caller?.name, params.name),
);

export const POST: RequestHandler = PUT;

export const PATCH: RequestHandler = endpoint(async ({ params, request }) => {
  const { archived } = await readJson(request, archiveSchema);
  return archiveResponse(params.name, archived);
});

export const DELETE: RequestHandler = endpoint(({ params }) => archiveResponse(params.name, true));
