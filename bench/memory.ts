import { readFileSync } from 'node:fs';
import { processes } from '../tests/support/processes.ts';
import { Skip, type Benchmark } from './support/bench.ts';
import { runBodies } from './support/runs.ts';
import { figure } from './support/table.ts';

const KINDS = ['Pss', 'Rss'] as const;
type Memory = Record<(typeof KINDS)[number], number> & { processes: number };

/** Empty for a process that has just ended. */
function rollupOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8');
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code ?? '')) return '';
    throw error;
  }
}

/** In MB, of a process and all its descendants. */
function memoryOf(root: number): Memory {
  const all = processes();
  const family = (pid: number): number[] => [
    pid,
    ...all.filter(({ parent }) => parent === pid).flatMap(({ pid }) => family(pid)),
  ];
  const rollups = family(root).map(rollupOf).filter(Boolean);
  if (rollups.length === 0) throw new Error(`There is no process ${root}.`);
  const total = (kind: string): number =>
    rollups.reduce((sum, text) => sum + Number(new RegExp(`^${kind}: +(\\d+)`, 'm').exec(text)?.[1]), 0) /
    1_024;
  return { Pss: total('Pss'), Rss: total('Rss'), processes: rollups.length };
}

export const memory: Benchmark = {
  about: 'The memory of all processes after 2,000, 4,000 and 6,000 different bodies (--lab with --lab-pid)',
  async *run(bench) {
    if (process.platform !== 'linux') throw new Skip('It reads /proc, so it needs Linux.');
    const [server, step] = [await bench.ownServer(), bench.scaled(2_000)];
    const readings: Memory[] = [];
    while (readings.length < 3) {
      await runBodies(server, step);
      readings.push(memoryOf(server.child.pid as number));
    }
    // Lab gets the first step only, as it would need three times the memory for all of them.
    const { lab, labPid } = bench.options;
    const labs =
      lab && labPid ? await runBodies({ baseUrl: lab }, step).then(() => memoryOf(labPid)) : undefined;

    for (const kind of KINDS) {
      for (const [at, reading] of readings.entries()) {
        yield {
          name: `${kind.toUpperCase()} of ${reading.processes} processes after ${figure(step * (at + 1))} bodies`,
          unit: 'MB',
          samples: [reading[kind]],
          peer: labs && at === 0 ? { name: 'Lab', samples: [labs[kind]] } : undefined,
          target: { under: 800 },
        };
      }
    }
    const [first, , last] = readings as [Memory, Memory, Memory];
    yield {
      name: `Flat: PSS after ${figure(step * 3)} bodies`,
      unit: 'MB',
      samples: [last.Pss],
      peer: { name: `After ${figure(step)}`, samples: [first.Pss] },
      target: { atMost: 1.1 },
    };
  },
};
