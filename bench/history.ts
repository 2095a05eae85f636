import assert from 'node:assert/strict';
import { DAY_MS, dayOf } from '#core/days.ts';
import type { Benchmark, OwnServer } from './support/bench.ts';
import { HISTORY_DAYS, historyFolder, historyId } from './support/history.ts';
import { readPage } from './support/runs.ts';
import { figure } from './support/table.ts';
import { inTurn, timed } from './support/timing.ts';

const FEW = 1_000;
const daysAgo = (days: number): string => dayOf(Date.now() - days * DAY_MS);

/** Each page, with text that it must hold at any size. */
const PAGES: [name: string, path: string, text: string][] = [
  ['Gallery', '/gallery', 'task-1'],
  ['Gallery, a late page', '/gallery?cursor=500', historyId(480)],
  ['Gallery, two filters', '/gallery?verdict=FAILED&fault=logic', 'task-5'],
  ['Gallery, filters with no match', '/gallery?verdict=HEALED&reason=overfit', 'No run'],
  [
    'Gallery, two days',
    `/gallery?from=${daysAgo(HISTORY_DAYS - 2)}&to=${daysAgo(HISTORY_DAYS - 3)}`,
    'task-1',
  ],
  ['Search, one match', '/gallery?q=needle', historyId(1)],
  ['Search, most runs match', '/gallery?q=repair', 'task-1'],
  ['Search in a suite', '/gallery?q=repair&suite=suite2', historyId(599)],
  ['Triage', '/triage', 'task-1'],
  ['Dashboard', '/admin', 'task-1'],
  ['Permalink', `/receipts/${historyId(500)}?via=gallery&verdict=HEALED`, 'wordcount'],
  ['List, by the API', '/api/runs', 'task-1'],
  ['Search, by the API', '/api/runs?q=needle', historyId(1)],
];

export const history: Benchmark = {
  about: 'Gallery, search, dashboard, permalink and export at 100,000 receipts, beside 1,000',
  async *run(bench) {
    const many = Math.max(FEW, bench.scaled(100_000));
    const serve = async (size: number): Promise<OwnServer> =>
      bench.ownServer({}, await historyFolder(bench, size));
    const [large, small] = [await serve(many), await serve(FEW)];
    const row = (name: string, [samples, few]: readonly [number[], number[]]) => ({
      name: `${name}, at ${figure(many)}`,
      unit: 'ms',
      samples,
      peer: { name: `At ${figure(FEW)}`, samples: few },
    });

    for (const [name, path, text] of PAGES.filter(([name]) => bench.wants(name))) {
      const side = (server: OwnServer) => () => timed(() => readPage(server, path, text));
      const times = await inTurn({ samples: bench.samples(100), warmUps: 10 }, side(large), side(small));
      yield { ...row(name, times), target: { atMost: 2, of: 'p95' } };
    }
    if (!bench.wants('Export')) return;
    const exportAll = (server: OwnServer, size: number) => () =>
      timed(async () => {
        const csv = await readPage(server, '/api/admin/export?format=csv', historyId(size));
        assert.equal(csv.trim().split('\n').length, size + 2, 'The export lacks runs.');
      });
    yield row(
      'Export of every run',
      await inTurn({ samples: bench.samples(3), warmUps: 0 }, exportAll(large, many), exportAll(small, FEW)),
    );
  },
};
