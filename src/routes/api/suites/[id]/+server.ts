import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { managedSuite, readableSuite, readReport } from '#lib/server/suites.ts';
import { reportCsv, reportJunit } from '#suite/formats.ts';
import { reportQuerySchema } from '#suite/request.ts';
import type { RequestHandler } from './$types';

const DOWNLOADS = {
  csv: { write: reportCsv, type: 'text/csv', extension: 'csv' },
  junit: { write: reportJunit, type: 'application/xml', extension: 'xml' },
};

export const GET: RequestHandler = endpoint(async ({ params, locals: { caller }, url }) => {
  const { format } = readQuery(url, reportQuerySchema);
  const report = await readReport(await readableSuite(params.id, caller), caller);
  if (format === 'json') return Response.json(report);
  const { write, type, extension } = DOWNLOADS[format];
  return new Response(write(report), {
    headers: {
      'content-type': `${type}; charset=utf-8`,
      'content-disposition': `attachment; filename="suite-${report.id}.${extension}"`,
    },
  });
});

export const DELETE: RequestHandler = endpoint(async (event) => {
  await (await managedSuite(event)).erase();
  return Response.json({ id: event.params.id });
});
