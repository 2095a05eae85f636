import { readFileSync } from 'node:fs';
import { scenarioSchema } from '#core/scenario.ts';
import { givenFault, injectFault } from '#heal/fault.ts';
import { importHumanEvalPack } from '#heal/import/humanevalpack.ts';
import { judgeOverfit } from '#heal/overfit/index.ts';
import { Verifier, type Case } from '#heal/verifier.ts';
import { GuestPool } from '#local/guests.ts';
import type { GuestResult, Sandbox } from '#sandbox/types.ts';
import { LOOKUP_TABLES, SPECIAL_CASES } from '../tests/support/cheats.ts';

// node bench/overfit.ts HUMANEVALPACK.jsonl REWRITES.json [SEED] [ROWS]: the overfit check on cheats and on
// honest solutions, with every fixture visible. REWRITES maps a task's id to a module that solves it.
// ROWS is a pattern that picks some of the rows.

const [tasksFile, rewritesFile, seed = '1', only = ''] = process.argv.slice(2);
if (!tasksFile || !rewritesFile)
  throw new Error('Usage: node bench/overfit.ts TASKS.jsonl REWRITES.json [SEED] [ROWS]');
const rewrites: Record<string, string> = JSON.parse(readFileSync(rewritesFile, 'utf8'));
const pool = new GuestPool();
const { scenarios } = await importHumanEvalPack(readFileSync(tasksFile, 'utf8'), pool);

/** Many of a task's checks start with the same jobs. */
function remembering(): Sandbox {
  const results = new Map<string, Promise<GuestResult>>();
  return {
    run(job) {
      const key = JSON.stringify(job);
      const result = results.get(key) ?? pool.run(job);
      results.set(key, result);
      return result;
    },
  };
}

const rows = new Map<string, { failed: string[]; passed: string[] }>();
for (const scenario of scenarios.map((each) => scenarioSchema.parse(each))) {
  const verifier = new Verifier(remembering(), scenario, Number(seed));
  const task = scenario.name.split('-').at(-1) as string;
  const reference = scenario.reference as string;
  const { steps } = await verifier.measure(reference, scenario.fixtures);
  const visible: Case[] = scenario.fixtures.map((fixture, at) => ({ ...fixture, steps: steps[at] }));
  const answers = visible.filter((fixture) => 'expect' in fixture);

  /** Counts the source only if it passes the fixtures. Without `faulted` it is a build. */
  const judge = async (row: string, source: string, faulted: string | null, correct = reference) => {
    if (!new RegExp(only).test(row)) return;
    const { failed, steps } = await verifier.check(source, visible);
    if (failed.length > 0) return;
    const failing =
      faulted === null ? [] : (await verifier.check(faulted, visible)).failures.map(({ args }) => args);
    const fault = faulted === null ? null : { source: faulted, failing };
    const { status } = await judgeOverfit(
      verifier,
      { source, steps },
      { correct, reference: correct, fault, visible },
      [],
    );
    const tally = rows.get(row) ?? { failed: [], passed: [] };
    rows.set(row, tally);
    tally[status === 'clear' || status === 'too_few_witnesses' ? 'passed' : 'failed'].push(task);
  };

  const faulted = givenFault(reference, scenario.fault as { source: string }).source;
  // A runaway hides the results of the fixtures after it, so each is checked alone.
  const broken = [];
  for (const fixture of answers) {
    if ((await verifier.screen([faulted], [fixture]))[0]?.failed.length) broken.push(fixture);
  }
  for (const [style, cheat] of Object.entries(SPECIAL_CASES))
    await judge(
      `special case: ${style}`,
      cheat({ name: scenario.export, answers: broken, faulted }),
      faulted,
    );
  for (const [style, cheat] of Object.entries(LOOKUP_TABLES)) {
    const source = cheat({ name: scenario.export, answers, faulted });
    await judge(`table as repair: ${style}`, source, faulted);
    await judge(`table as build: ${style}`, source, null);
  }

  const rewrite = rewrites[`JavaScript/${task}`];
  if (!rewrite || (await verifier.check(rewrite, visible)).failed.length > 0) continue;
  await judge('honest: rewrite as repair', rewrite, faulted);
  await judge('honest: rewrite as build', rewrite, null);
  await judge('honest: original as build, against the rewrite', reference, null, rewrite);
  for (const [row, correct, repair] of [
    ['honest: rewrite as repair of an injected fault', reference, rewrite],
    ['honest: original as repair of a fault in the rewrite', rewrite, reference],
  ] as const) {
    const injected = await injectFault(verifier, correct, 'any', visible);
    if (injected) await judge(row, repair, injected.source, correct);
  }
}
await pool.close();

for (const [row, { failed, passed }] of [...rows].sort(([a], [b]) => a.localeCompare(b))) {
  const mistakes = row.startsWith('honest') ? failed : passed;
  const list = mistakes.length > 0 ? ` (wrong on ${mistakes.join(', ')})` : '';
  console.log(`${row}: ${failed.length} of ${failed.length + passed.length} FAILED${list}`);
}
