import { redirect } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import { Refusal } from '#core/errors.ts';
import { databaseOf } from '#db/client.ts';
import { findRun, summaryOf } from '#db/runs.ts';
import { record } from '#lib/server/audit.ts';
import { openDemo, startDemo } from '#lib/server/demo.ts';
import { formAction } from '#lib/server/forms.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import type { Actions, PageServerLoad } from './$types';

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const { scenario } = await openDemo();
    const id = event.url.searchParams.get('run');
    if (id === null) return { scenario, run: null };
    const run = await findRun(databaseOf(env), id);
    if (!run?.inDemo) throw new Refusal('This demo run is private, or has been deleted.', 404);
    return { scenario, run: summaryOf(run) };
  });

// A run takes a POST, so that crawlers and link previews use up nothing.
export const actions = {
  default: formAction(async (event) => {
    const id = await startDemo();
    if (event.locals.caller) event.locals.audit = 'Started a demo run';
    else await record(event, null, 'Started a demo run');
    redirect(303, `/demo?run=${id}`);
  }),
} satisfies Actions;
