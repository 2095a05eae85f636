import { env } from 'cloudflare:workers';
import { readableRun } from '#auth/access.ts';
import type { Caller } from '#auth/gate.ts';
import { Refusal } from '#core/errors.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import { databaseOf } from '#db/client.ts';
import { readDocument } from '#db/runs.ts';
import { BLANK, originOf, type Origin } from '#lib/editor/origin.ts';
import { orErrorPage } from '#lib/server/refuse.ts';
import { bundledScenarios, readScenario } from '#lib/server/scenarios.ts';
import type { PageServerLoad } from './$types';

/** The run's private input has the reference and the hidden fixtures, which its receipt lacks. */
async function forkOf(id: string, caller: Caller | null): Promise<Origin> {
  const db = databaseOf(env);
  const { kind } = await readableRun(db, id, caller);
  if (kind !== 'heal') throw new Refusal('Only a heal run has a scenario to fork.');
  const input = await readDocument(db, id, 'input');
  if (input === null) throw new Refusal('This run can be forked once it has ended.', 409);
  const { salt, ...scenario } = JSON.parse(input) as Scenario;
  return { ...BLANK, query: `from=${id}`, scenario, run: id };
}

export const load: PageServerLoad = (event) =>
  orErrorPage(event, async () => {
    const [name, from] = ['name', 'from'].map((key) => event.url.searchParams.get(key));
    const opened = from
      ? await forkOf(from, event.locals.caller)
      : name
        ? originOf(await readScenario(name), name)
        : BLANK;
    // The layout's caller is loaded once, and someone else may have signed in since.
    const user = event.locals.caller?.id ?? '';
    return { origin: opened, user, bundled: bundledScenarios().map(({ name }) => name) };
  });
