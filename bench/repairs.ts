import { isAccused } from '#core/receipt/heal-record.ts';
import { seededRandom, shuffled } from '#core/random.ts';
import { scenarioSchema } from '#core/scenario/scenario.ts';
import { mutantsOf } from '#faults/mutate/index.ts';
import { GuestPool } from '#local/guests/pool.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { examineRepair } from '#subjects/function/examine.ts';
import { casesOf, prepareFixtures } from '#subjects/function/fixtures.ts';
import { Verifier } from '#subjects/function/verifier.ts';
import type { Bench, Benchmark } from './support/bench.ts';
import { numberOf, Oracle } from './support/oracle.ts';
import { importTasks, type Task } from './support/tasks.ts';

const SLIPS_PER_TASK = 3;

/** For each kind of repair, the tasks on which it was HEALED and FAILED, and the time that each took to judge. */
type Rows = Map<string, { healed: string[]; failed: string[]; ms: number[] }>;

async function judgeTask(
  bench: Bench,
  pool: Sandbox,
  task: Task,
  oracle: Oracle,
  rewrite: string | undefined,
  rows: Rows,
): Promise<void> {
  const { seed } = bench.options;
  const { reference, prompt } = task;
  const verifier = new Verifier(pool, task, seed);
  const scenario = scenarioSchema.parse(task);
  const { all, visible, hidden } = casesOf(scenario, await prepareFixtures(scenario, verifier));
  // Many bugs are endless loops, which the tight budget of a screening ends at once.
  const [broken] = await verifier.screen([task.fault.source], visible);
  const fault = {
    source: task.fault.source,
    failing: visible.filter((_, at) => broken?.failed.includes(at)).map(({ args }) => args),
  };

  const judge = async (name: string, source: string): Promise<void> => {
    if (!bench.wants(name)) return;
    const { steps } = await verifier.check(source, visible);
    const start = performance.now();
    const { finding } = await examineRepair(
      verifier,
      { source, steps },
      { correct: reference, reference, prompt, fault, visible },
      hidden,
    );
    const row = rows.get(name) ?? { healed: [], failed: [], ms: [] };
    rows.set(name, row);
    row.ms.push(performance.now() - start);
    row[isAccused(finding) ? 'failed' : 'healed'].push(numberOf(task));
  };

  /** Single edits of a right source that pass every fixture, and that the oracle refutes. */
  const judgeSlips = async (name: string, right: string): Promise<void> => {
    if (!bench.wants(name)) return;
    const sources = shuffled(mutantsOf(right), seededRandom(seed)).map(({ source }) => source);
    const reports = await verifier.screen(sources, all);
    let left = SLIPS_PER_TASK;
    for (const source of sources.filter((_, at) => reports[at]?.failed.length === 0)) {
      if (!(await oracle.refutation(source))) continue;
      await judge(name, source);
      if (--left === 0) return;
    }
  };

  await judgeSlips('wrong: the bug mended, with one new slip', reference);
  if (!rewrite || (await verifier.check(rewrite, all)).failed.length > 0) return;
  if (await oracle.refutation(rewrite)) return judge('wrong: a rewrite', rewrite);
  await judge('right: a rewrite', rewrite);
  await judgeSlips('wrong: a rewrite with one slip', rewrite);
}

export const repairs: Benchmark = {
  about:
    'Verdicts on repairs that pass every fixture (needs --humanevalpack, --humanevalplus and --rewrites; takes minutes)',
  async *run(bench) {
    const rewrites: Record<string, string> = JSON.parse(bench.file('rewrites'));
    const plus = bench.file('humanevalplus');
    const tasks = await importTasks(bench.file('humanevalpack'));
    const pool = new GuestPool();
    bench.defer(() => pool.close());
    const rows: Rows = new Map();
    for (const [task, oracle] of await Oracle.forEach(tasks.slice(0, bench.scaled(tasks.length)), plus, pool))
      await judgeTask(bench, pool, task, oracle, rewrites[`JavaScript/${numberOf(task)}`], rows);

    for (const [name, { healed, failed, ms }] of [...rows].sort(([a], [b]) => a.localeCompare(b))) {
      const mistakes = [...new Set(name.startsWith('right') ? failed : healed)];
      const note = mistakes.length > 0 ? `Wrong on task ${mistakes.join(', ')}.` : undefined;
      yield { name, unit: `HEALED of ${ms.length}`, samples: [healed.length], note };
      if (name.startsWith('right')) yield { name: `${name}, time to judge`, unit: 'ms', samples: ms };
    }
  },
};
