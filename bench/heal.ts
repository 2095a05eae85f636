import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { followRun, startHeal } from '#client/runs.ts';
import type { Bench, Benchmark, OwnServer } from './support/bench.ts';
import { startRepairModel } from './support/model.ts';
import { bareNode, startIsolates } from './support/references.ts';
import { assertHealed, heal } from './support/runs.ts';
import { repairTasks, type Task } from './support/tasks.ts';
import { inTurn, timed, type Side } from './support/timing.ts';

/** The server prepares for its next run meanwhile, which would otherwise slow the reference. */
const REST_MS = 350;
const WARM_UPS = 5;

const rested =
  (side: Side): Side =>
  async (round) => {
    const sample = await side(round);
    await sleep(REST_MS);
    return sample;
  };

async function prepare(
  bench: Bench,
): Promise<{ server: OwnServer; taskFor(round: number): Task; origin: string }> {
  const { tasks, origin } = await repairTasks(bench);
  const server = await bench.ownServer((await startRepairModel(bench, tasks)).env);
  return { server, taskFor: (round) => tasks[round % tasks.length] as Task, origin };
}

export const healOne: Benchmark = {
  about: 'One heal run on a warm server, from request to stored receipt',
  async *run(bench) {
    const { server, taskFor, origin } = await prepare(bench);
    const isolate = await startIsolates(bench);
    const rounds = { samples: bench.samples(30), warmUps: WARM_UPS };
    const run: Side = (round) =>
      timed(() => heal(server, { scenario: taskFor(round), seed: bench.options.seed }));
    const [samples, reference] = await inTurn(rounds, rested(run), () =>
      timed(async () => {
        await bareNode();
        for (let count = 0; count < 4; count++) await isolate();
      }),
    );
    const peer = { name: 'Bare Node and four isolates', samples: reference };
    yield {
      name: 'One heal run',
      unit: 'ms',
      samples,
      peer,
      target: { atMost: 2 },
      note: `A different ${origin} task each time, with a scripted model, on a server that has been idle for ${REST_MS} ms.`,
    };
    const [hurried] = await inTurn({ ...rounds, warmUps: 0 }, (round) =>
      run(round + WARM_UPS + rounds.samples),
    );
    yield { name: 'One heal run, straight after another', unit: 'ms', samples: hurried, peer };
  },
};

export const firstOutput: Benchmark = {
  about: "From starting a run to the agent's first output on its WebSocket",
  async *run(bench) {
    const { server, taskFor } = await prepare(bench);
    const untilOutput: Side = async (round) => {
      const start = performance.now();
      let ms: number | undefined;
      const id = await startHeal(server, { scenario: taskFor(round), seed: bench.options.seed });
      const receipt = await followRun(server, id, ({ type }) => {
        if (type === 'text' || type === 'tool_call') ms ??= performance.now() - start;
      });
      assertHealed(receipt);
      assert.ok(ms !== undefined, 'The agent had no output.');
      return ms;
    };
    const [samples, node] = await inTurn(
      { samples: bench.samples(30), warmUps: WARM_UPS },
      rested(untilOutput),
      () => timed(bareNode),
    );
    yield {
      name: "Run to the agent's first output",
      unit: 'ms',
      samples,
      peer: { name: 'Bare Node', samples: node },
      target: { atMost: 1 },
      note: "From POST /api/runs to the scripted model's first tool call, so it includes detecting the fault.",
    };
  },
};
