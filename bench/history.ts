/** How long pages take with 1,000 and with 100,000 receipts. Build first, then: node bench/history.ts */
import { rmSync } from 'node:fs';
import { median } from 'simple-statistics';
import { historySql, openDatabase } from '../tests/support/history.ts';
import { serve, type Molt } from '../tests/support/molt.ts';

const SIZES = [1_000, 100_000];
const ROUNDS = 21;
const PATHS = [
  '/gallery',
  '/gallery?cursor=500',
  '/gallery?verdict=FAILED&fault=logic',
  '/gallery?verdict=HEALED&reason=overfit',
  '/gallery?from=2026-01-02&to=2026-01-03',
  '/gallery?q=needle',
  '/gallery?q=repair',
  '/gallery?q=repair&suite=suite2',
  '/triage',
  `/receipts/${(500).toString(16).padStart(32, '0')}?via=gallery&verdict=HEALED`,
];

/** Every run gets a copy of one real receipt, and of its text in the search index. */
async function serveHistory(size: number): Promise<Molt> {
  const app = await serve();
  const { id } = await app.heal('wordcount', { seed: 1 });
  await app.stop();
  const db = openDatabase(app.cwd);
  db.exec(`BEGIN; ${historySql(1, size)};
    INSERT INTO run_documents SELECT runs.id, name, part, json FROM runs, run_documents
      WHERE run_id = '${id}' AND name = 'receipt' AND runs.id != '${id}';
    CREATE TEMP TABLE texts AS SELECT rowid AS seq, facets, words, (SELECT body FROM run_search WHERE rowid = 1) FROM run_search;
    INSERT INTO run_search (run_search, rank) VALUES ('secure-delete', 0);
    DELETE FROM run_search;
    INSERT INTO run_search (run_search) VALUES ('rebuild');
    INSERT INTO run_search (rowid, facets, words, body) SELECT * FROM texts;
    COMMIT`);
  db.close();
  return serve({}, { cwd: app.cwd });
}

async function time(app: Molt, path: string): Promise<number> {
  const start = performance.now();
  const response = await app.api('GET', path);
  await response.text();
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return performance.now() - start;
}

const apps: Molt[] = [];
try {
  for (const size of SIZES) apps.push(await serveHistory(size));
  console.log(`| Median of ${ROUNDS}, in ms | ${SIZES.join(' | ')} |\n|---|---|---|`);
  for (const path of PATHS) {
    // The servers take turns, so that other load on the machine falls on both.
    const times = apps.map((): number[] => []);
    for (let round = 0; round < ROUNDS; round++)
      for (const [index, app] of apps.entries()) times[index]?.push(await time(app, path));
    console.log(`| ${path} | ${times.map((samples) => median(samples).toFixed(0)).join(' | ')} |`);
  }
} finally {
  for (const app of apps) {
    await app.stop();
    rmSync(app.cwd, { recursive: true });
  }
}
