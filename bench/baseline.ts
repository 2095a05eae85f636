import type { Connection } from '#client/http.ts';
import type { RunRequest } from '#core/api/runs.ts';
import { GuestPool } from '#local/guests/pool.ts';
import type { Benchmark } from './support/bench.ts';
import type { Measurement } from './support/measurement.ts';
import { Oracle } from './support/oracle.ts';
import { runHeal } from './support/runs.ts';
import { figure } from './support/table.ts';
import { importTasks } from './support/tasks.ts';

/** Does the runs one at a time. The agent may fail here, so only an ERROR is a wrong result. */
async function tally(
  server: Connection,
  runs: RunRequest[],
  oracles: (Oracle | undefined)[] = [],
): Promise<Omit<Measurement, 'name'>> {
  const samples: number[] = [];
  const endings = new Map([['HEALED', 0]]);
  const wrong: string[] = [];
  let confirmed = 0;
  for (const [at, run] of runs.entries()) {
    const start = performance.now();
    const { verdict, reason, message, sources, scenario } = await runHeal(server, {
      ...run,
      agent: 'baseline',
    });
    samples.push(performance.now() - start);
    if (verdict === 'ERROR') throw new Error(`A run ended ERROR: ${message}`);
    endings.set(reason ?? verdict, (endings.get(reason ?? verdict) ?? 0) + 1);
    if (!sources.healed || !oracles[at]) continue;
    if (await oracles[at].refutation(sources.healed)) wrong.push(scenario.name);
    else confirmed++;
  }
  const counts = [...endings].map(([ending, count]) => `${count} ${ending}`).join(', ');
  const judged =
    oracles.length > 0 ? ` The oracle confirms ${confirmed}, and refutes ${wrong.join(', ') || 'none'}.` : '';
  return {
    unit: 'ms',
    samples,
    note: `${counts}.${judged} The slowest took ${figure(Math.max(...samples))} ms.`,
  };
}

export const baseline: Benchmark = {
  about:
    "The baseline agent's heal rate on bugs that people wrote (needs --humanevalpack, and --humanevalplus to confirm the repairs; takes minutes)",
  async *run(bench) {
    const all = await importTasks(bench.file('humanevalpack'));
    const tasks = all.slice(0, bench.scaled(all.length));
    const pool = new GuestPool();
    bench.defer(() => pool.close());
    const oracles = bench.options.humanevalplus
      ? await Oracle.forEach(tasks, bench.file('humanevalplus'), pool)
      : null;
    const server = await bench.server();
    for (const [name, hidden] of [
      ['Every fixture visible', false],
      ['Every third fixture hidden', undefined],
    ] as const) {
      if (!bench.wants(name)) continue;
      const runs = tasks.map((task) => ({
        scenario: { ...task, fixtures: task.fixtures.map((fixture) => ({ ...fixture, hidden })) },
        seed: bench.options.seed,
      }));
      yield { name, ...(await tally(server, runs, oracles ? tasks.map((task) => oracles.get(task)) : [])) };
    }
  },
};

export const seeds: Benchmark = {
  about: 'The baseline agent on wordcount, with each of 300 seeds',
  async *run(bench) {
    const [first, length] = [bench.options.seed, bench.scaled(300)];
    const runs = Array.from({ length }, (_, index) => ({ scenario: 'wordcount', seed: first + index }));
    yield {
      name: `wordcount, seeds ${first} to ${first + length - 1}`,
      ...(await tally(await bench.server(), runs)),
    };
  },
};
