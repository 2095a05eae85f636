import type { RequestEvent } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import type * as z from 'zod';
import { dayOf } from '#core/days.ts';
import { csvRows, type CsvCell } from '#core/text/csv.ts';
import { databaseOf } from '#db/client.ts';
import { EXPORTS, type Exported } from '#db/export.ts';
import { resolveNames } from '#db/runs.ts';
import { record } from './audit.ts';
import { fileResponse } from './download.ts';
import type { exportQuerySchema } from './schemas.ts';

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

/** A table as a file of any length. */
export async function exportResponse(
  event: RequestEvent,
  { table, format, ...filter }: z.output<typeof exportQuerySchema>,
): Promise<Response> {
  const db = databaseOf(env);
  const { columns, pages }: Exported = EXPORTS[table];
  const pieces = WRITERS[format](columns, pages(db, await resolveNames(db, filter)));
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
}
