import { env } from 'cloudflare:workers';
import { Refusal } from '#core/errors.ts';
import { parseScenarioFile } from '#core/scenario/file.ts';
import { scenarioSchema } from '#core/scenario/scenario.ts';
import { databaseOf } from '#db/client.ts';
import { saveScenario } from '#db/scenarios.ts';
import { addFixtures } from '#import/add-fixtures.ts';
import { importExercism } from '#import/exercism.ts';
import { importHumanEvalPack } from '#import/humanevalpack.ts';
import type { Imported } from '#import/imported.ts';
import { uploadSchema, type Upload, type UploadResult } from '#import/upload.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { resolveScenario } from '#lib/server/scenarios.ts';
import { sandboxOf } from '#runs/platform.ts';
import type { RequestHandler } from './$types';

/** `basedOn` is the version that a save may follow: 0 for none, and undefined for any. */
async function read(upload: Upload): Promise<Imported & { notes?: string[]; basedOn?: number }> {
  const { text, fileName } = upload;
  if (upload.kind === 'fixtures') {
    const { scenario: before, version } = await resolveScenario(upload.into);
    const { scenario, added, skipped, notes } = addFixtures(before, text, fileName);
    return { scenarios: added.length > 0 ? [scenario] : [], skipped, notes, basedOn: version ?? undefined };
  }
  const basedOn = upload.replace ? undefined : 0;
  switch (upload.kind) {
    case 'scenario':
      return { scenarios: [parseScenarioFile(text, fileName)], skipped: [], basedOn };
    case 'humanevalpack':
      return { ...(await importHumanEvalPack(text, sandboxOf(env))), basedOn };
    case 'exercism':
      return { ...(await importExercism(text, sandboxOf(env), upload, fileName)), basedOn };
  }
}

export const POST: RequestHandler = endpoint(async ({ request, locals }) => {
  const { scenarios, skipped, notes = [], basedOn } = await read(await readJson(request, uploadSchema));
  const saved: UploadResult['saved'] = [];
  for (const scenario of scenarios.map((input) => scenarioSchema.parse(input))) {
    try {
      const version = await saveScenario(databaseOf(env), scenario, { author: locals.caller?.name, basedOn });
      saved.push({ ...version, fixtures: scenario.fixtures.length });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const taken = basedOn === 0 && error.status === 409;
      const reason = taken
        ? 'Another scenario has this name. Rename it, or import it as a new version.'
        : error.message;
      skipped.push({ task: scenario.name, reason });
    }
  }
  if (saved.length + skipped.length === 0) throw new Refusal('There is nothing in the file to import.');
  return Response.json({ saved, skipped, notes } satisfies UploadResult);
});
