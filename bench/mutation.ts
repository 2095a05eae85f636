import { median } from 'simple-statistics';
import { request } from '#client/http.ts';
import type { ScenarioCheck } from '#core/scenario/check.ts';
import { folderWith } from '../tests/support/folder.ts';
import { timeStryker } from './peers/stryker.ts';
import type { Benchmark } from './support/bench.ts';
import { installMolt, runMolt } from './support/commands.ts';
import { assertScored } from './support/runs.ts';
import { figure } from './support/table.ts';
import { generateTask } from './support/tasks.ts';
import { inTurn } from './support/timing.ts';

interface Scoring {
  ms: number;
  mutants: number;
}

async function timeCheck(check: () => Promise<ScenarioCheck>): Promise<Scoring> {
  const start = performance.now();
  const result = await check();
  const ms = performance.now() - start;
  assertScored(result);
  return { ms, mutants: result.mutants.total };
}

const perMutant = (scorings: Scoring[]): number[] => scorings.map(({ ms, mutants }) => ms / mutants);

const totals = (scorings: Scoring[]): string =>
  `${figure(median(scorings.map(({ mutants }) => mutants)))} mutants in ${figure(median(scorings.map(({ ms }) => ms)))} ms`;

export const mutation: Benchmark = {
  about: 'Scoring the fixtures of generated functions by mutation (--stryker)',
  async *run(bench) {
    const { seed, stryker } = bench.options;
    const [server, molt] = [await bench.server(), installMolt()];
    const check = (index: number): Promise<ScenarioCheck> =>
      request(server, 'POST', '/api/scenarios/check', { scenario: generateTask(seed, index) });
    const samples = bench.samples(7);
    for (let index = samples; index < samples + 10; index++) await check(index);
    const [warm, cold, strykers] = await inTurn(
      { samples, warmUps: 0 },
      (round) => timeCheck(() => check(round)),
      (round) => {
        const cwd = folderWith({ 'task.json': generateTask(seed, round) });
        return timeCheck(() => runMolt(molt, ['check', 'task.json'], { cwd }));
      },
      stryker ? (round) => timeStryker(stryker, generateTask(seed, round)) : undefined,
    );
    const peer = { name: 'StrykerJS', samples: perMutant(strykers) };
    yield {
      name: 'Mutation, server warm',
      unit: 'ms/mutant',
      samples: perMutant(warm),
      peer,
      target: { atMost: 1 / 20 },
      note: `${totals(warm)}, with the search for suggestions.${stryker ? ` StrykerJS: ${totals(strykers)}, with its start-up.` : ''}`,
    };
    yield {
      name: 'Mutation, whole command',
      unit: 'ms/mutant',
      samples: perMutant(cold),
      peer,
      note: `${totals(cold)}, with start-up on both sides.`,
    };
  },
};
