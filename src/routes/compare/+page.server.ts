import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { readableRun } from '#auth/access.ts';
import { databaseOf } from '#db/client.ts';
import { summaryOf } from '#db/runs.ts';
import { readReceipt } from '#lib/server/receipts.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { readQuery } from '#lib/server/request.ts';
import type { PageServerLoad } from './$types';

const id = z.string().max(100).optional();

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const { a, b } = readQuery(event.url, z.object({ a: id, b: id }));
    const sides = (a && b ? [a, b] : []).map(async (wanted) => {
      const run = await readableRun(databaseOf(env), wanted, event.locals.caller);
      return {
        run: summaryOf(run, { member: event.locals.caller !== null }),
        receipt: await readReceipt(run.id),
      };
    });
    return { sides: await Promise.all(sides) };
  });
