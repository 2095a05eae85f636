import assert from 'node:assert/strict';
import type { SuiteReport } from '#suite/types.ts';
import { folderWith } from '../tests/support/folder.ts';
import { inspectOn } from './peers/inspect.ts';
import type { Benchmark } from './support/bench.ts';
import { installMolt, runMolt } from './support/commands.ts';
import { startRepairModel, TURNS } from './support/model.ts';
import { assertAllHealed, runSuite } from './support/runs.ts';
import { figure } from './support/table.ts';
import { repairTasks, suiteFiles } from './support/tasks.ts';
import { inTurn, timed } from './support/timing.ts';

/** For Inspect. It is Molt's default too. */
const CONCURRENCY = 8;

function slowestOf({ trials, scenarios }: SuiteReport): string {
  return trials
    .map(({ scenario, result }) => ({ name: scenarios[scenario]?.name, ms: result?.ms ?? 0 }))
    .sort((a, b) => b.ms - a.ms)
    .slice(0, 3)
    .map(({ name, ms }) => `${name} in ${figure(ms)} ms`)
    .join(', ');
}

export const suite: Benchmark = {
  about: 'A suite of repairs by a scripted model that answers at once (--inspect)',
  async *run(bench) {
    const { seed, inspect } = bench.options;
    const { tasks, origin } = await repairTasks(bench);
    const model = await startRepairModel(bench, tasks);
    const server = await bench.ownServer(model.env);
    let report = await runSuite(server, tasks.slice(0, 2 * CONCURRENCY), seed);

    const withEveryTurn =
      <Sample>(side: () => Promise<Sample>) =>
      async (): Promise<Sample> => {
        model.requests.length = 0;
        const sample = await side();
        assert.equal(
          model.requests.length,
          TURNS * tasks.length,
          'The model was not asked three times a task.',
        );
        return sample;
      };
    const molt = installMolt();
    const command = async (cwd: string): Promise<void> =>
      assertAllHealed(
        await runMolt(molt, ['suite', 'tasks', '--seed', String(seed)], { cwd, env: model.env }),
        tasks.length,
      );
    const [warm, cold, inspects] = await inTurn(
      { samples: bench.samples(1), warmUps: 0 },
      withEveryTurn(() => timed(async () => (report = await runSuite(server, tasks, seed)))),
      bench.wants('whole command')
        ? withEveryTurn(() => timed(command.bind(null, folderWith(suiteFiles(tasks)))))
        : undefined,
      inspect ? withEveryTurn(inspectOn(inspect, tasks, model.url, CONCURRENCY)) : undefined,
    );

    const rate = (ms: number): number => (1_000 * tasks.length) / ms;
    const row = (name: string, times: number[], span: 'workMs' | 'commandMs') => ({
      name: `${tasks.length} ${origin} repairs, ${name}`,
      unit: 'runs/s',
      samples: times.map(rate),
      peer: inspect
        ? { name: 'Inspect AI', samples: inspects.map((sample) => rate(sample[span])) }
        : undefined,
      target: { atLeast: 2 },
    });
    yield {
      ...row('without start-up', warm, 'workMs'),
      note: `From the request to the report on a warm server, and from Inspect's first sample to its last score. Molt's slowest runs: ${slowestOf(report)}.`,
    };
    if (cold.length > 0)
      yield {
        ...row('whole command', cold, 'commandMs'),
        note: '`molt suite` on a new data folder, and `inspect eval`.',
      };
  },
};
