import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import type { Connection } from '#client/http.ts';
import { startHeal } from '#client/runs.ts';
import type { RunEvent } from '#core/receipt/events.ts';
import { chunk, sse, startModelServer } from '../tests/support/model-server.ts';
import type { Benchmark } from './support/bench.ts';
import type { Measurement } from './support/measurement.ts';
import { repair, startRepairModel } from './support/model.ts';
import { assertHealed, heal, readPage } from './support/runs.ts';
import { generateTask } from './support/tasks.ts';
import { inTurn, timed } from './support/timing.ts';

/** The median of a page that still feels responsive. */
const RESPONSIVE_MS = 250;
const PAGE_EVERY_MS = 100;
const WORDS = 500;
const WORD_EVERY_MS = 5;

interface Viewer {
  /** Resolves when the socket is open. */
  open: Promise<unknown>;
  /** When the socket has closed: each event, with the time at which it came. */
  events: Promise<(RunEvent & { came: number })[]>;
}

/** Never reconnects, as the clients do, since that would hide a dropped socket. */
function view({ baseUrl, token }: Connection, id: string): Viewer {
  const socket = new WebSocket(`${baseUrl.replace(/^http/, 'ws')}/ws/loop?run=${id}&after=0`, {
    headers: { authorization: `Bearer ${token}` },
  });
  const events: Awaited<Viewer['events']> = [];
  socket.on('message', (data) => events.push({ ...JSON.parse(String(data)), came: Date.now() }));
  const viewer = { open: once(socket, 'open'), events: once(socket, 'close').then(() => events) };
  // A refused socket rejects both, and a caller may be waiting for only one.
  void Promise.allSettled(Object.values(viewer));
  return viewer;
}

function assertWhole(events: RunEvent[]): void {
  assert.ok(
    events.every(({ seq }, at) => seq === at + 1),
    'A viewer lost an event, or got one twice.',
  );
  const last = events.at(-1);
  assert.ok(last?.type === 'verdict', "A viewer's socket closed before the verdict.");
  assertHealed(last);
}

/** Does the work, and times the gallery before and during it. */
async function galleryDuring(
  server: Connection,
  work: () => Promise<unknown>,
): Promise<Omit<Measurement, 'name'>> {
  const page = (): Promise<number> => timed(() => readPage(server, '/gallery', 'small-'));
  const [idle] = await inTurn({ samples: 20, warmUps: 5 }, page);
  const samples: number[] = [];
  let working = true;
  const browse = async (): Promise<void> => {
    for (; working; await sleep(PAGE_EVERY_MS)) samples.push(await page());
  };
  await Promise.all([work().finally(() => (working = false)), browse()]);
  return { unit: 'ms', samples, peer: { name: 'Idle', samples: idle }, target: { under: RESPONSIVE_MS } };
}

export const load: Benchmark = {
  about: '200 heal runs submitted at once, each with a viewer, and the gallery meanwhile',
  async *run(bench) {
    const [{ seed }, count] = [bench.options, bench.scaled(200)];
    const tasks = Array.from({ length: count }, (_, index) => generateTask(seed, index));
    const server = await bench.ownServer((await startRepairModel(bench, tasks)).env);
    await heal(server, { scenario: generateTask(seed, 0), seed });
    const [accepted, ended]: [number[], number[]] = [[], []];
    const pages = await galleryDuring(server, () => {
      const start = performance.now();
      return Promise.all(
        tasks.map(async (scenario) => {
          const id = await startHeal(server, { scenario, seed });
          accepted.push(performance.now() - start);
          assertWhole(await view(server, id).events);
          ended.push(performance.now() - start);
        }),
      );
    });
    yield { name: `${count} runs at once, until accepted`, unit: 'ms', samples: accepted };
    yield {
      name: `${count} runs at once, until the verdict`,
      unit: 'ms',
      samples: ended,
      note: 'Every run was HEALED, and no event was lost.',
    };
    yield { name: `The gallery during ${count} runs`, ...pages };
  },
};

export const viewers: Benchmark = {
  about: '200 viewers of one run whose model streams, and the gallery meanwhile',
  async *run(bench) {
    const [{ seed }, count] = [bench.options, bench.scaled(200)];
    const scenario = generateTask(seed, 0);
    const words = Array.from({ length: WORDS }, (_, index) => `word${index} `);
    const seated = Promise.withResolvers<undefined>();
    const model = await startModelServer((request) => {
      const turn = repair([scenario], request);
      if (typeof turn !== 'string') return turn;
      return async (response) => {
        await seated.promise;
        response.writeHead(200, { 'content-type': 'text/event-stream' });
        for (const content of words) {
          response.write(sse(chunk({ content })));
          await sleep(WORD_EVERY_MS);
        }
        response.end(sse(chunk({}, 'stop'), '[DONE]'));
      };
    });
    bench.defer(() => model.close());
    const server = await bench.ownServer(model.env);
    const id = await startHeal(server, { scenario, seed });

    const delays: number[] = [];
    const pages = await galleryDuring(server, async () => {
      const all = Array.from({ length: count }, () => view(server, id));
      await Promise.all(all.map(({ open }) => open));
      seated.resolve(undefined);
      for (const events of await Promise.all(all.map(({ events }) => events))) {
        assertWhole(events);
        const texts = events.flatMap((event) => (event.type === 'text' ? [event] : []));
        assert.equal(
          texts
            .map(({ text }) => text)
            .join('')
            .trim(),
          words.join('').trim(),
        );
        delays.push(...texts.map(({ at, came }) => came - at));
      }
    });
    yield {
      name: `An event's way to each of ${count} viewers`,
      unit: 'ms',
      samples: delays,
      note: `Every viewer got every event once, and all ${WORDS} words of the model's reply.`,
    };
    yield { name: `The gallery during ${count} viewers`, ...pages };
  },
};
