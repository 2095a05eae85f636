import { uploadSchema } from '#import/upload.ts';
import { importUpload } from '#lib/server/scenario-imports.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import type { RequestHandler } from './$types';

export const POST: RequestHandler = endpoint(async ({ request, locals }) => {
  const upload = await readJson(request, uploadSchema);
  if (upload.preview) locals.audit = 'Previewed an import';
  return Response.json(await importUpload(upload, locals.caller));
});
