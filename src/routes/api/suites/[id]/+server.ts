import { fileResponse } from '#lib/server/download.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { managedSuite, readableSuite, readReport } from '#lib/server/suites.ts';
import { reportCsv, reportJunit } from '#suite/formats.ts';
import { reportQuerySchema } from '#suite/request.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = endpoint(async ({ params, locals: { caller }, url }) => {
  const { format } = readQuery(url, reportQuerySchema);
  const report = await readReport(await readableSuite(params.id, caller), caller);
  if (format === 'json') return Response.json(report);
  const name = `suite-${report.id}`;
  return format === 'csv'
    ? fileResponse(reportCsv(report), name, 'csv')
    : fileResponse(reportJunit(report), name, 'xml');
});

export const DELETE: RequestHandler = endpoint(async (event) => {
  await (await managedSuite(event)).erase();
  return Response.json({ id: event.params.id });
});
