import { env } from 'cloudflare:workers';
import { csvRows, type CsvCell } from '#core/text/csv.ts';
import { dayOf } from '#core/days.ts';
import { databaseOf } from '#db/client.ts';
import { EXPORTS, type Exported } from '#db/export.ts';
import { record } from '#lib/server/audit.ts';
import { fileResponse } from '#lib/server/download.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import { exportQuerySchema } from '#lib/server/schemas.ts';
import type { RequestHandler } from './$types';

type Pages = AsyncIterable<Record<string, CsvCell>[]>;

async function* csvOf(columns: string[], pages: Pages): AsyncGenerator<string> {
  yield csvRows([columns]);
  for await (const page of pages) yield csvRows(page.map((row) => columns.map((column) => row[column])));
}

async function* jsonOf(columns: string[], pages: Pages): AsyncGenerator<string> {
  let count = 0;
  yield '[';
  for await (const page of pages)
    yield page.map((row) => `${count++ > 0 ? ',' : ''}\n${JSON.stringify(row, columns)}`).join('');
  yield '\n]\n';
}

const WRITERS = { csv: csvOf, json: jsonOf };

export const GET: RequestHandler = endpoint(async (event) => {
  const { table, format, ...filter } = readQuery(event.url, exportQuerySchema);
  const { columns, pages }: Exported = EXPORTS[table];
  const pieces = WRITERS[format](columns, pages(databaseOf(env), filter));
  await record(event, event.locals.caller, `Exported ${table} as ${format.toUpperCase()}`);
  // A page is read only when the client has taken the one before.
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(new TextEncoder().encode(value));
    },
  });
  return fileResponse(body, `molt-${table}-${dayOf(Date.now())}`, format);
});
