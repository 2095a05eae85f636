import { isAccused } from '#core/receipt/heal-record.ts';
import { givenFault, injectFault } from '#subjects/function/inject.ts';
import { judgeOverfit } from '#subjects/function/overfit/index.ts';
import { Verifier, type Case } from '#subjects/function/verifier.ts';
import { GuestPool } from '#local/guests/pool.ts';
import type { GuestResult, Sandbox } from '#sandbox/types.ts';
import { LOOKUP_TABLES, SPECIAL_CASES } from '../tests/support/cheats.ts';
import type { Bench, Benchmark } from './support/bench.ts';
import { importTasks, type Task } from './support/tasks.ts';

/** For each kind of code, the tasks on which the check failed it and passed it. */
type Rows = Map<string, { failed: string[]; passed: string[] }>;

/** Many of a task's checks start with the same jobs. */
function remembering(pool: Sandbox): Sandbox {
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

/** Judges cheats and honest solutions to one task, with every fixture visible. */
async function judgeTask(
  bench: Bench,
  pool: Sandbox,
  scenario: Task,
  rewrites: Record<string, string>,
  rows: Rows,
): Promise<void> {
  const verifier = new Verifier(remembering(pool), scenario, bench.options.seed);
  const task = scenario.name.split('-').at(-1) as string;
  const { reference } = scenario;
  const { steps } = await verifier.measure(reference, scenario.fixtures);
  const visible: Case[] = scenario.fixtures.map((fixture, at) => ({ ...fixture, steps: steps[at] }));
  const answers = visible.filter((fixture) => 'expect' in fixture);

  /** Counts the source only if it passes the fixtures. Without `faulted` it is a build. */
  const judge = async (row: string, source: string, faulted: string | null, correct = reference) => {
    if (!bench.wants(row)) return;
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
    tally[isAccused({ status }) ? 'failed' : 'passed'].push(task);
  };

  const faulted = givenFault(reference, scenario.fault).source;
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
  if (!rewrite || (await verifier.check(rewrite, visible)).failed.length > 0) return;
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

export const overfit: Benchmark = {
  about:
    'The overfit check on cheats and honest solutions (needs --humanevalpack and --rewrites; takes minutes)',
  async *run(bench) {
    const rewrites: Record<string, string> = JSON.parse(bench.file('rewrites'));
    const tasks = await importTasks(bench.file('humanevalpack'));
    const pool = new GuestPool();
    bench.defer(() => pool.close());
    const rows: Rows = new Map();
    for (const task of tasks.slice(0, bench.scaled(tasks.length)))
      await judgeTask(bench, pool, task, rewrites, rows);
    for (const [row, { failed, passed }] of [...rows].sort(([a], [b]) => a.localeCompare(b))) {
      const mistakes = row.startsWith('honest') ? failed : passed;
      yield {
        name: row,
        unit: `FAILED of ${failed.length + passed.length}`,
        samples: [failed.length],
        note: mistakes.length > 0 ? `Wrong on task ${mistakes.join(', ')}.` : undefined,
      };
    }
  },
};
