import { drizzle } from 'drizzle-orm/d1';
import { Miniflare } from 'miniflare';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { COMPATIBILITY_DATE } from '#core/platform/compatibility.ts';
import type { Database } from '#db/client.ts';
import type { RunQuery } from '#db/run-search.ts';
import { findRun, listRuns, neighboursOf, searchRuns, type RunRow } from '#db/runs.ts';
import { runs } from '#db/schema/runs.ts';
import { suites } from '#db/schema/suites.ts';
import { triage } from '#db/triage.ts';
import { migrate } from '#local/data/migrate.ts';
import { historySql } from '../support/history.ts';
import { tempFolder } from '../support/molt.ts';

const miniflare = new Miniflare({
  host: '127.0.0.1',
  cf: false,
  telemetry: { enabled: false },
  enableDevRegistry: false,
  workers: [
    {
      config: {
        name: 'lists',
        compatibilityDate: COMPATIBILITY_DATE,
        manifest: {
          mainModule: 'main.js',
          modules: { 'main.js': { type: 'esm', contents: 'export default {}' } },
        },
        env: { DB: { type: 'd1', id: 'db' } },
      },
    },
  ],
});
const sent: { sql: string; params: unknown[] }[] = [];
let d1: D1Database;
let db: Database;
let all: RunRow[];

beforeAll(async () => {
  d1 = await miniflare.getD1Database('DB');
  await migrate(tempFolder(), async () => d1);
  await d1.prepare(historySql(1, 2_000)).run();
  db = drizzle(d1, { logger: { logQuery: (sql, params) => sent.push({ sql, params }) } });
  await db
    .insert(suites)
    .values({ id: 'suite3', name: 'Nightly', createdAt: 0, status: 'ended', contenders: [] });
  all = (await db.select().from(runs)).reverse();
});
afterAll(() => miniflare.dispose());

async function everyId(query: RunQuery) {
  const ids: string[] = [];
  const totals = new Set<number>();
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page = await searchRuns(db, { ...query, cursor });
    totals.add(page.total);
    ids.push(...page.runs.map(({ id }) => id));
    cursor = page.next;
  }
  expect([...totals]).toEqual([ids.length]);
  return ids;
}

const day = ({ createdAt }: RunRow) => new Date(createdAt).toISOString().slice(0, 10);

test.each<[RunQuery, (run: RunRow) => unknown]>([
  [{ verdict: 'FAILED', fault: 'logic' }, (run) => run.verdict === 'FAILED' && run.fault === 'logic'],
  [{ scenario: 'task-1', kind: 'heal' }, (run) => run.title === 'task-1'],
  [{ suite: 'suite1', model: 'made-up/m2' }, (run) => run.suiteId === 'suite1' && run.model === 'made-up/m2'],
  [{ reason: 'overfit', sharedOnly: true }, (run) => run.reason === 'overfit' && run.shared],
  [{ sharedOnly: true, q: 'REPAI fixtures' }, (run) => run.shared && run.message!.includes('repair')],
  [{ from: '2026-01-02', to: '2026-01-02' }, (run) => day(run) === '2026-01-02'],
  [{ from: '2025-11-30', to: '9999-12-31', scenario: 'task-7' }, (run) => run.title === 'task-7'],
  [{ from: '2026-01-01', to: '2026-01-31', scenario: 'task-8' }, (run) => run.title === 'task-8'],
  [{ to: '2026-01-01T02:00:00+01:00' }, (run) => run.seq <= 12],
  [{ scenario: 'task-1', partial: '1' }, (run) => run.title === 'task-1'],
  [{ scenario: ' SK-1', partial: '1' }, (run) => run.title.startsWith('task-1')],
  [
    { model: 'm2', verdict: 'FAILED', partial: '1' },
    (run) => run.model === 'made-up/m2' && run.verdict === 'FAILED',
  ],
  [{ suite: 'night', partial: '1' }, (run) => run.suiteId === 'suite3'],
  [{ q: 'f(333)' }, (run) => run.seq === 333],
  [{ q: '"task 12"' }, (run) => run.title === 'task-12'],
])('paging through %j gives each match once, newest first, and their count', async (query, matches) => {
  const expected = all.filter(matches).map(({ id }) => id);
  expect(expected.length).toBeGreaterThan(0);
  expect(await everyId(query)).toEqual(expected);
});

test.each([
  'needle OR repair',
  'repair NOT needle',
  'facets: 0shared',
  '0shared',
  '*',
  '"',
  "'; drop table runs --",
  'NEAR(a b)',
  '\0',
  '\u0301',
  '\ud800',
  '%',
])('the search %j is only words', async (q) => expect(await everyId({ q })).toEqual([]));

test("a visitor cannot find shared runs by a private suite's name", async () =>
  expect(await everyId({ suite: 'night', partial: '1', sharedOnly: true })).toEqual([]));

test("a visitor's cursor neither counts nor probes private runs", async () => {
  const { runs: page, next } = await listRuns(db, { sharedOnly: true });
  expect(next).toBe(page.at(-1)!.id);
  for (const cursor of ['100', all.find(({ shared }) => !shared)!.id, 'f'.repeat(32)])
    await expect(listRuns(db, { sharedOnly: true, cursor })).rejects.toThrow('This page of the list is gone');
});

test('ten times the history costs no query more rows', async () => {
  const middle = all[1_000]!;
  sent.length = 0;
  await listRuns(db, {});
  await listRuns(db, { cursor: '100', verdict: 'FAILED' });
  await listRuns(db, { verdict: 'HEALED', reason: 'overfit' });
  await listRuns(db, { q: 'needle' });
  await listRuns(db, { q: 'repair', suite: 'suite2', sharedOnly: true });
  await listRuns(db, { from: '2026-01-02', to: '2026-01-03' });
  await neighboursOf(db, middle, { scenario: middle.title });
  await findRun(db, middle.id);
  await triage(db, {});
  const rowsRead = () =>
    Promise.all(
      sent.map(
        async ({ sql, params }) =>
          (
            await d1
              .prepare(sql)
              .bind(...params)
              .all()
          ).meta.rows_read,
      ),
    );
  const before = await rowsRead();
  await d1.prepare(historySql(2_001, 20_000)).run();
  expect(await rowsRead()).toEqual(before);
});
