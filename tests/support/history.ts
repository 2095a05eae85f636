import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

/**
 * SQL that adds made-up ended runs `from` to `to`, one every five minutes from 2026 on: 50 scenarios,
 * three models, suites of 200. A third fail, one in seven is shared, and only the first says "needle".
 */
export const historySql = (from: number, to: number) => `
  WITH RECURSIVE numbers(n) AS (SELECT ${from} UNION ALL SELECT n + 1 FROM numbers WHERE n < ${to})
  INSERT INTO runs (id, kind, title, status, agent, model, suite_id, shared, created_at, verdict, reason, message, fault, ms)
  SELECT printf('%032x', n), 'heal', 'task-' || (n % 50), 'ended', 'pi', 'made-up/m' || (n / 7 % 3), 'suite' || (n / 200),
    n % 7 = 0, ${Date.UTC(2026)} + n * 300000, iif(n % 3, 'HEALED', 'FAILED'), iif(n % 3, NULL, iif(n % 2, 'gave_up', 'overfit')),
    iif(n = 1, 'needle', iif(n % 3, 'The repair passes all fixtures.', 'After 3 attempts: f(' || n || ') returned nothing.')),
    iif(n % 5, 'boundary', 'logic'), 1000
  FROM numbers`;

/** The SQLite file behind the D1 database of a server that has stopped. */
export function openDatabase(cwd: string) {
  const folder = join(cwd, '.molt');
  const file = readdirSync(folder, { recursive: true, encoding: 'utf8' }).find((path) =>
    /D1DatabaseObject.[0-9a-f]{64}\.sqlite$/.test(path),
  );
  return new DatabaseSync(join(folder, file!));
}

/** Adds ended runs to a server that has stopped: of each ten, six HEALED, three FAILED and one ERROR. */
export function addHistory(cwd: string, count: number, days: number) {
  const db = openDatabase(cwd);
  db.exec(`
    with recursive n(i) as (select 0 union all select i + 1 from n where i + 1 < ${count})
    insert into runs (id, kind, title, status, agent, model, created_at, verdict, reason, fault, ms)
    select hex(randomblob(16)), 'heal', 'task-' || (i % 163), 'ended', 'pi', 'openai-compatible/model-' || (i % 3),
      ${Date.now()} - cast(${days - 1} * 86400000 * pow(1 - 1.0 * i / ${count}, 1.5) as integer),
      iif(i % 10 < 6, 'HEALED', iif(i % 10 < 9, 'FAILED', 'ERROR')),
      iif(i % 10 < 6, null, iif(i % 10 < 8, 'attempts_exhausted', iif(i % 10 < 9, 'overfit', 'model_unavailable'))),
      iif(i % 7 < 3, 'off-by-one', 'operator'), iif(i % 10 < 9, 1000 + 1000 * (i % 10), 900000)
    from n`);
  db.close();
}
