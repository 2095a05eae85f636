import { env } from 'cloudflare:workers';
import type { Caller } from '#auth/gate.ts';
import { Refusal } from '#core/errors.ts';
import { parseScenarioFile } from '#core/scenario/file.ts';
import { scenarioSchema } from '#core/scenario/scenario.ts';
import { databaseOf } from '#db/client.ts';
import { findHead } from '#db/scenarios.ts';
import { addFixtures } from '#import/add-fixtures.ts';
import { importExercism } from '#import/exercism.ts';
import { importHumanEvalPack } from '#import/humanevalpack.ts';
import type { Imported } from '#import/imported.ts';
import { previewOf } from '#import/preview.ts';
import type { Upload, UploadResult } from '#import/upload.ts';
import { sandboxOf } from '#runs/platform.ts';
import { replacesBundled, saveVersion } from './scenario-writes.ts';
import { resolveScenario } from './scenarios.ts';

interface Read extends Imported {
  notes?: string[];
  /** The version that a save may follow: 0 for none, and undefined for any. */
  basedOn?: number;
  /** How many of the fixtures were there before. */
  kept?: number;
}

const TAKEN = 'has this name. Rename it, or import it as a new version.';

async function read(upload: Upload): Promise<Read> {
  const { text, fileName } = upload;
  const sandbox = sandboxOf(env);
  if (upload.kind === 'fixtures') {
    const { scenario: before, version } = await resolveScenario(upload.into);
    const { scenario, changed, skipped, notes } = await addFixtures(sandbox, before, text, fileName);
    const kept = before.fixtures.length;
    return { scenarios: changed ? [scenario] : [], skipped, notes, basedOn: version ?? undefined, kept };
  }
  const basedOn = upload.replace ? undefined : 0;
  switch (upload.kind) {
    case 'scenario':
      return { scenarios: [parseScenarioFile(text, fileName)], skipped: [], basedOn };
    case 'humanevalpack':
      return { ...(await importHumanEvalPack(text, sandbox)), basedOn };
    case 'exercism':
      return { ...(await importExercism(text, sandbox, upload, fileName)), basedOn };
  }
}

/** Saves what a file holds, or with `preview` only shows it. */
export async function importUpload(upload: Upload, caller: Caller | null): Promise<UploadResult> {
  const { scenarios, skipped, notes = [], basedOn, kept } = await read(upload);
  if (scenarios.length + skipped.length === 0) throw new Refusal('There is nothing in the file to import.');
  const saved: UploadResult['saved'] = [];
  const previews: UploadResult['previews'] = [];
  for (const scenario of scenarios.map((input) => scenarioSchema.parse(input))) {
    const { name, fixtures } = scenario;
    const head = await findHead(databaseOf(env), name);
    const bundled = replacesBundled(name, head);
    try {
      if (bundled && basedOn === 0) throw new Refusal(`A bundled scenario ${TAKEN}`);
      if (bundled) notes.push(`A saved ${name} takes the place of the bundled one until it is archived.`);
      if (!upload.preview)
        saved.push({ ...(await saveVersion(scenario, caller, basedOn)), fixtures: fixtures.length });
      else if (head && basedOn === 0) throw new Refusal(`Another scenario ${TAKEN}`);
      else previews.push(await previewOf(sandboxOf(env), scenario, kept));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const taken = basedOn === 0 && error.status === 409;
      skipped.push({ task: name, reason: taken ? `Another scenario ${TAKEN}` : error.message });
    }
  }
  return { saved, skipped, notes, ...(upload.preview && { previews }) };
}
