import { request, type Connection } from '#client/http.ts';
import type { Bench, Benchmark } from './support/bench.ts';
import type { Measurement } from './support/measurement.ts';
import { startIsolates } from './support/references.ts';
import { assertResult, runBodies, runBody, unseen, WIDTH } from './support/runs.ts';
import { figure } from './support/table.ts';
import { inTurn, timed } from './support/timing.ts';

/** Molt's server, then Lab's if --lab names one. */
async function servers(bench: Bench): Promise<Connection[]> {
  const { lab } = bench.options;
  return [await bench.server(), ...(lab ? [{ baseUrl: lab }] : [])];
}

async function besideLab(
  both: Connection[],
  rounds: { samples: number; warmUps: number },
  sample: (server: Connection) => Promise<number>,
): Promise<Pick<Measurement, 'samples' | 'peer'>> {
  const [samples = [], lab] = await inTurn(rounds, ...both.map((server) => () => sample(server)));
  return { samples, peer: lab && { name: 'Lab', samples: lab } };
}

export const runOne: Benchmark = {
  about: '/run with different bodies, one at a time (--lab)',
  async *run(bench) {
    const rounds = { samples: bench.samples(300), warmUps: bench.scaled(100) };
    yield {
      name: '/run, one at a time',
      unit: 'ms',
      ...(await besideLab(await servers(bench), rounds, (server) => timed(() => runBody(server)))),
      target: { atMost: 1 },
    };
    const isolate = await startIsolates(bench);
    const [samples] = await inTurn(rounds, () => timed(isolate));
    yield { name: 'A fresh isolate in a raw workerd', unit: 'ms', samples };
  },
};

export const runMany: Benchmark = {
  about: `/run with different bodies, ${WIDTH} at once (--lab)`,
  async *run(bench) {
    const count = bench.scaled(250);
    yield {
      name: `/run, ${WIDTH} at once`,
      unit: 'runs/s',
      ...(await besideLab(
        await servers(bench),
        { samples: bench.samples(5), warmUps: 1 },
        async (server) => (1_000 * count) / (await timed(() => runBodies(server, count))),
      )),
      target: { atLeast: 2 },
      note: `A sample is ${count} runs.`,
    };
  },
};

async function runChain(server: Connection): Promise<void> {
  const n = unseen();
  const steps = [
    `return [3, 1, 2].map((item) => item + ${n});`,
    `return input.filter((item) => item > ${n + 1});`,
    `return input.map((item) => item - ${n});`,
    `return { sum: input[0] + input[1], from: ${n} };`,
  ].map((body) => ({ body, capabilities: [] }));
  assertResult(await request(server, 'POST', '/run/chain', { steps }), { sum: 5, from: n });
}

export const chain: Benchmark = {
  about: 'A chain of four different steps (--lab)',
  async *run(bench) {
    const rounds = { samples: bench.samples(150), warmUps: bench.scaled(50) };
    yield {
      name: 'A four-step chain',
      unit: 'ms',
      ...(await besideLab(await servers(bench), rounds, (server) => timed(() => runChain(server)))),
      target: { atMost: 1 / 1.5 },
    };
  },
};

async function readKey(server: Connection): Promise<void> {
  const n = unseen();
  const body = `return [await kv.get('config:theme'), ${n}];`;
  assertResult(await request(server, 'POST', '/run/kv', { body }), ['dark', n]);
}

export const kv: Benchmark = {
  about: '/run/kv after 2,000 runs (--lab)',
  async *run(bench) {
    const [both, count] = [await servers(bench), bench.scaled(2_000)];
    for (const server of both) {
      await request(server, 'POST', '/seed', {});
      await runBodies(server, count);
    }
    yield {
      name: `/run/kv after ${figure(count)} runs`,
      unit: 'ms',
      ...(await besideLab(both, { samples: bench.samples(20), warmUps: 3 }, (server) =>
        timed(() => readKey(server)),
      )),
      target: { atMost: 1 / 20 },
    };
  },
};
